// <goeswith-look product="HANDLE">: "Complete the look" on a product page. It shows nothing on any error.
// It must run on iOS 15, which has no URL.canParse and no adopted style sheets.
(() => {
  const FILES = 0; // `goeswith export --format widget` sets how many files the looks are in.
  const MOST_CARDS = 6;
  const MOST_IN_CART = 8;
  const WORDS = {
    heading: "Complete the look", "look-label": "Look", "size-label": "Size", "own-label": "Size of this item", "add-label": "Add to cart",
    "all-label": "Add the whole look", "choose-label": "Choose a size first.", "added-label": "Added to your cart.", "failed-label": "That could not be added.",
  };
  const HOME = new URL(".", /** @type {HTMLScriptElement} */ (document.currentScript).src);
  // Only the page's font and colour come in. Its own rules reach no further than the parts.
  const STYLE = `
    :host { display: block; width: 100%; }
    :host([hidden]) { display: none; }
    section { all: initial; display: block; margin: 32px 0; color: inherit; font-family: inherit; font-size: 15px; line-height: 1.35; direction: inherit; visibility: inherit; }
    h2 { margin: 0 0 16px; font-size: 22px; font-weight: 500; }
    ul { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(150px, 45%), 1fr)); gap: 20px 14px; margin: 0; padding: 0; list-style: none; }
    @media (min-width: 900px) { ul { grid-template-columns: repeat(auto-fill, minmax(200px, 1fr)); } }
    a { display: block; color: inherit; text-decoration: none; overflow-wrap: anywhere; }
    a[href]:hover [part="title"] { text-decoration: underline; }
    [part="photo"] { display: block; width: 100%; aspect-ratio: 4 / 5; margin-bottom: 8px; background: #8881; object-fit: contain; }
    span { display: block; }
    [part="color"], [part="price"] { opacity: 0.75; font-size: 14px; }
    li { display: flex; flex-direction: column; }
    .row { display: flex; flex-wrap: wrap; align-items: center; gap: 8px; }
    li .row { margin-top: auto; padding-top: 8px; }
    [part="tabs"] { margin-bottom: 16px; }
    [part="whole"] { margin-top: 20px; }
    button, select { min-height: 40px; max-width: 100%; padding: 6px 12px; border: 1px solid #8888; border-radius: 3px; background: none; color: inherit; font: inherit; cursor: pointer; }
    option { color: #000; }
    button:disabled { opacity: 0.5; }
    [aria-pressed="true"], [part="add-all"] { border-color: currentColor; font-weight: 600; }
    p { min-height: 1.35em; margin: 10px 0 0; }`;

  const plain = (text) => text.normalize("NFKD").toLowerCase().replace(/ß/g, "ss").replace(/[^\p{L}\p{N}]/gu, "");

  function el(tag, attributes, ...children) {
    const node = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) if (value !== undefined) node.setAttribute(name, value);
    node.append(...children.filter(Boolean));
    return node;
  }

  async function fetched(path) {
    const response = await fetch(new URL(path, HOME), { credentials: "omit" });
    if (!response.ok) throw new Error(`${response.status} from ${response.url}`);
    return response.json();
  }

  async function load(reference, arm) {
    if (!FILES) return fetched(`api/widget?${new URLSearchParams({ product: reference, ...arm && { arm } })}`);
    const number = [...reference].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 1_000_003, 0);
    const entry = (await fetched(`looks/${number % FILES}.json`))[reference];
    const page = typeof entry === "string" ? await load(entry) : entry;
    const named = page.choices.find(({ id, skus }) => id === reference || skus.includes(reference));
    return { ...page, chosen: named?.id ?? page.chosen };
  }

  // A variant's label reads "Black / White / M - $20", and any run of its parts may be an option.
  function namesOf(control) {
    const runs = (parts) => parts.flatMap((_, start) => parts.slice(start).map((_, more) => parts.slice(start, start + more + 1).join("")));
    return [control.value ?? control.dataset.value ?? "", control.textContent.trim()].flatMap((label) => runs(label.split(/ [/-] /).slice(0, 8))).map(plain);
  }

  const isChosen = (control) => control.checked || control.selected || ["aria-checked", "aria-pressed"].some((name) => control.getAttribute(name) === "true");

  // The page's lists, and its sets of radio buttons or of chips, in order.
  function controls() {
    const sets = new Map();
    for (const each of /** @type {any} */ (document.querySelectorAll("option, input[type=radio], [aria-checked], [aria-pressed]"))) {
      const key = each.closest("select") ?? (each.type === "radio" ? `${[...document.forms].indexOf(each.form)} ${each.name}` : each.closest("[role=radiogroup], ul") ?? each.parentElement);
      sets.set(key, [...sets.get(key) ?? [], each]);
    }
    return [...sets.values()].map((group) => ({ group, names: new Set(group.flatMap(namesOf)) }));
  }

  // Which of these values is chosen. Other products' cards have lists and buttons too, so it is read
  // from the first control that offers most of them.
  function chosenAmong(values, offers = controls()) {
    const wanted = [...new Set(values.map(plain))];
    const counts = offers.map(({ names }) => wanted.filter((name) => names.has(name)).length);
    const group = Math.max(...counts) > 0 ? offers[counts.indexOf(Math.max(...counts))].group : [];
    return group.filter(isChosen).flatMap(namesOf).filter((name) => wanted.includes(name));
  }

  function formValues(choices) {
    const offers = controls();
    return choices[0].options.flatMap((_, at) => chosenAmong(choices.map(({ options }) => options[at] ?? ""), offers));
  }

  function webAddress(address, base) {
    try {
      const url = new URL(address, base);
      if (url.hostname === "cdn.shopify.com") url.searchParams.set("width", "480");
      return address && /^https?:$/.test(url.protocol) ? url.href : undefined;
    } catch {
      return undefined;
    }
  }

  // Where the shop's pages begin in the visitor's language, as in /fr/.
  function localeRoot() {
    const [, first] = location.pathname.split("/");
    const isLanguage = /^[a-z]{2}(-[a-z]{2})?$/i.test(first) && document.documentElement.lang.toLowerCase().startsWith(first.slice(0, 2).toLowerCase());
    return /** @type {any} */ (window).Shopify?.routes?.root ?? (isLanguage ? `/${first}/` : "/");
  }

  function inLocale(address) {
    const href = webAddress(address, location.href);
    const url = href && new URL(href);
    if (!url || url.origin !== location.origin) return href;
    if (!url.pathname.startsWith(localeRoot())) url.pathname = localeRoot() + url.pathname.slice(1);
    const language = new URLSearchParams(location.search).get("lang");
    if (language) url.searchParams.set("lang", language);
    return url.href;
  }

  async function posted(address, body, headers) {
    const response = await fetch(address, { method: "POST", headers: { "Content-Type": "application/json", ...headers }, body: JSON.stringify(body) });
    if (response.ok) return response;
    const { description, message } = await response.json().catch(() => ({})); // It names what is sold out.
    throw Object.assign(new Error(`${response.status} from ${response.url}`), { said: description ?? message });
  }

  // Each tells `onAdded` of what has reached the cart, since WooCommerce takes one piece at a time.
  const CARTS = {
    async shopify(pieces, onAdded) {
      await posted(`${localeRoot()}cart/add.js`, { items: pieces.map(({ size }) => ({ id: Number(size.id), quantity: 1 })) });
      pieces.forEach(onAdded);
    },
    async woocommerce(pieces, onAdded) {
      const root = document.querySelector("link[rel='https://api.w.org/']")?.getAttribute("href") ?? "/wp-json/";
      let nonce = (await fetch(`${root}wc/store/v1/cart`, { cache: "no-store" })).headers.get("Nonce");
      for (const piece of pieces) {
        const response = await posted(`${root}wc/store/v1/cart/add-item`, { id: Number(piece.size.id), quantity: 1 }, { Nonce: nonce });
        nonce = response.headers.get("Nonce") ?? nonce;
        onAdded(piece);
        document.body.dispatchEvent(new CustomEvent("wc-blocks_added_to_cart", { bubbles: true, detail: { preserveCartData: false } }));
        /** @type {any} */ (window).jQuery?.(document.body).trigger("wc_fragment_refresh");
      }
    },
  };

  class Look extends HTMLElement {
    static observedAttributes = ["product", "products", "color", "sku", "currency", "link", ...Object.keys(WORDS)];
    #pages = new Map();
    /** @type {string | null} */
    #formAtFirst = null;
    #hasShopperChosen = false;
    #turn = 0;
    /** @type {string | null} */
    #shown = null;
    #arm = ""; // Whose partners this page view gets, if the server counts.
    #reference = ""; // The product that its events are about. A cart has none.
    #inSight = [];
    #chosenSizes = new Map(); // By product, so that they outlast another look or colour.
    #told = new Set();
    #root = this.attachShadow({ mode: "open" });
    #content = el("div", {});
    #sight = new IntersectionObserver((entries) => entries.some(({ isIntersecting }) => isIntersecting) && this.#tell("view", this.#inSight));
    // Themes set their inputs from a click on a swatch, often without an event.
    #follow = () => this.#shown && setTimeout(() => this.#update(), 50);

    constructor() {
      super();
      if (this.#root.adoptedStyleSheets) { // A page's Content-Security-Policy may forbid a style element.
        this.#root.adoptedStyleSheets = [new CSSStyleSheet()];
        this.#root.adoptedStyleSheets[0].replaceSync(STYLE);
      } else this.#root.append(el("style", {}, STYLE));
      this.#root.append(this.#content);
    }

    connectedCallback() {
      for (const kind of ["change", "click"]) document.addEventListener(kind, this.#follow, true);
      this.#update();
    }

    disconnectedCallback() {
      for (const kind of ["change", "click"]) document.removeEventListener(kind, this.#follow, true);
    }

    attributeChangedCallback(name, before, now) {
      if (["product", "color", "sku"].includes(name)) [this.#formAtFirst, this.#hasShopperChosen] = [null, false];
      if (name.startsWith("product") && before !== now) this.#told.clear();
      this.#shown = null;
      this.#update();
    }

    #word(name) {
      return this.getAttribute(name) ?? WORDS[name];
    }

    #references() {
      const own = this.getAttribute("product");
      return own ? [own] : (this.getAttribute("products") ?? "").split(",").map((each) => each.trim()).filter(Boolean);
    }

    async #page(reference) {
      if (!this.#pages.has(reference)) this.#pages.set(reference, load(reference, this.#arm));
      const page = await this.#pages.get(reference);
      this.#arm ||= page.arm ?? "";
      return page;
    }

    // The attributes count until the shopper changes the form. The longest name wins: Black / White over Black.
    #choice({ choices, chosen }) {
      const values = formValues(choices);
      this.#hasShopperChosen ||= (this.#formAtFirst ??= values.join()) !== values.join();
      const color = plain(this.getAttribute("color") ?? "");
      const fit = ({ id, options, skus }) => {
        const names = options.map(plain);
        const isNamed = !this.#hasShopperChosen && (skus.includes(this.getAttribute("sku")) || names.includes(color));
        return 1000 * Number(isNamed) + names.filter((name) => values.includes(name)).join("").length + 0.5 * Number(id === chosen);
      };
      return choices.reduce((best, each) => (fit(each) > fit(best) ? each : best));
    }

    async #ofProduct(reference) {
      const first = await this.#page(reference);
      const own = this.#choice(first);
      const { looks, more, several, platform } = first.looks[own.id] ? first : await this.#page(own.id);
      return { key: own.id, reference, platform, looks: [looks[own.id], ...more[own.id]], own: !several.includes(own.id) && own };
    }

    // Each product's best partner comes before any product's second, and none that is in the cart.
    async #ofCart(references) {
      const pages = [];
      for (const reference of references.slice(0, MOST_IN_CART)) pages.push(await this.#page(reference).catch(() => null));
      const known = pages.filter(Boolean);
      const inCart = new Set([...references, ...known.flatMap(({ choices }) => choices.map(({ id }) => id))]);
      const ranked = known.flatMap(({ looks, more, chosen }) => [...looks[chosen], ...more[chosen].flat()].map((card, rank) => ({ card, rank })));
      const cards = ranked.sort((a, b) => a.rank - b.rank).map(({ card }) => card).filter(({ id, handle }) => !inCart.has(id) && !inCart.has(handle));
      const distinct = cards.filter((card, at) => cards.findIndex(({ handle }) => handle === card.handle) === at);
      return { key: references.join(), reference: "", platform: known[0]?.platform, looks: [distinct.slice(0, MOST_CARDS)] };
    }

    async #update() {
      const turn = ++this.#turn;
      let offer;
      try {
        await null; // So that attributes which change together ask once.
        const references = this.#references();
        if (turn !== this.#turn) return;
        offer = await (this.getAttribute("product") ? this.#ofProduct(references[0]) : this.#ofCart(references));
      } catch (error) {
        this.#pages.clear();
        console.warn("goeswith:", error.message);
      }
      if (turn !== this.#turn || (offer && offer.key === this.#shown)) return;
      [this.#shown, this.#reference] = [offer?.key ?? "", offer?.reference];
      this.#draw(offer, 0);
    }

    #draw(offer, at) {
      this.#sight.disconnect();
      if (!offer?.looks[at].length) return this.#content.replaceChildren();
      const status = el("p", { part: "status", role: "status" });
      const adder = (part, label, pieces) => {
        const button = el("button", { part, type: "button" }, label);
        button.onclick = () => this.#add(CARTS[offer.platform], pieces(), button, status);
        return button;
      };
      const pieces = offer.looks[at].map((card) => ({ card, ...this.#sizes(card.handle, card.sizes, `${this.#word("size-label")}, ${card.title}`) }));
      const cards = pieces.map((piece) => el("li", { part: "card" }, this.#card(piece.card),
        piece.sizes.length > 0 && el("div", { class: "row" }, piece.list, adder("add", this.#word("add-label"), () => [piece]))));
      const own = offer.own && this.#sizes(offer.reference, offer.own.sizes, this.#word("own-label"), this.#word("own-label"));
      const isWhole = own && [own, ...pieces].every(({ sizes }) => sizes.length > 0);
      const withOwn = () => {
        const [chosen] = own.list?.value === "" ? chosenAmong(own.sizes.map(({ name }) => name)).sort((a, b) => b.length - a.length) : [];
        if (chosen) own.list.value = own.sizes.find(({ name }) => plain(name) === chosen).id;
        return [own, ...pieces];
      };
      const tab = (_, number) => {
        const button = el("button", { part: "tab", type: "button", "aria-pressed": String(number === at) }, `${this.#word("look-label")} ${number + 1}`);
        button.onclick = () => {
          this.#draw(offer, number);
          /** @type {HTMLElement} */ (this.#content.querySelector("[aria-pressed=true]")).focus();
        };
        return button;
      };
      const list = el("ul", { part: "list" }, ...cards);
      this.#content.replaceChildren(el("section", { part: "look", "aria-labelledby": "heading" },
        el("h2", { part: "heading", id: "heading" }, this.#word("heading")),
        offer.looks.length > 1 && el("div", { part: "tabs", class: "row" }, ...offer.looks.map(tab)), list,
        isWhole && el("div", { part: "whole", class: "row" }, own.list, adder("add-all", this.#word("all-label"), withOwn)),
        pieces.some(({ sizes }) => sizes.length > 0) && status));
      this.#inSight = offer.looks[at].map(({ id }) => id);
      this.#sight.observe(list);
    }

    // No size is chosen for the shopper, even if only one is left.
    #sizes(product, sizes = [], label = "", prompt = this.#word("size-label")) {
      const hasPrices = new Set(sizes.map(({ price }) => price)).size > 1;
      const option = ({ id, name, price }) => el("option", { value: id }, name + (hasPrices && price !== null ? ` · ${this.#money(price)}` : ""));
      const list = sizes.some(({ name }) => name) ? el("select", { part: "size", "aria-label": label }, el("option", { value: "" }, prompt), ...sizes.map(option)) : null;
      if (list) {
        list.value = sizes.find(({ name }) => name === this.#chosenSizes.get(product))?.id ?? "";
        list.onchange = () => this.#chosenSizes.set(product, sizes.find(({ id }) => id === list.value)?.name);
      }
      return { sizes, list };
    }

    async #add(cart, pieces, button, status) {
      const open = pieces.find(({ list }) => list?.value === "");
      status.textContent = open ? this.#word("choose-label") : "";
      if (open) return open.list.focus();
      const added = [];
      button.disabled = true;
      try {
        const sized = pieces.map(({ card, sizes, list }) => ({ card, size: sizes.find(({ id }) => id === list?.value) ?? sizes[0] }));
        await cart(sized, (piece) => added.push(piece));
        status.textContent = this.#word("added-label");
      } catch (error) {
        console.warn("goeswith:", error.message);
        const lost = pieces[added.length].card;
        const said = typeof error.said === "string" ? error.said.replace(/<[^>]*>|&quot;/g, "") : "";
        status.textContent = `${added.length > 0 && lost ? `${lost.title}: ` : ""}${this.#word("failed-label")} ${said}`.trim();
      }
      button.disabled = false;
      if (added.length > 0) this.#tell("add", added.flatMap(({ card }) => card?.id ?? []), added.map(({ size }) => size.id));
    }

    // The page hears of every event. The server counts a kind once for a page view.
    #tell(kind, items = [], variants = []) {
      const isAgain = this.#told.has(kind);
      if (isAgain && kind === "view") return;
      this.#told.add(kind);
      const detail = { product: this.#reference, items, variants, isRandom: this.#arm === "random" };
      this.dispatchEvent(new CustomEvent(`goeswith:${kind}`, { bubbles: true, composed: true, detail }));
      if (!this.#arm || (isAgain && kind !== "add")) return;
      const query = new URLSearchParams([["product", this.#reference], ["kind", isAgain ? "later add" : kind], ["arm", this.#arm], ...items.map((id) => ["item", id])]);
      fetch(new URL(`api/widget?${query}`, HOME), { method: "POST", credentials: "omit", keepalive: true }).catch(() => null);
    }

    #card({ id, handle, title, color, url, image, price }) {
      const link = this.getAttribute("link")?.replace("{handle}", encodeURIComponent(handle)) ?? url;
      const src = webAddress(image, HOME);
      const blank = el("span", { part: "photo" });
      // The server tells an allowed site's pictures by their referrer, whatever the page's policy.
      const photo = src ? el("img", { part: "photo", alt: "", loading: "lazy", referrerpolicy: "origin", src }) : blank;
      photo.onerror = () => photo.replaceWith(blank);
      const anchor = el("a", { href: inLocale(link) }, photo,
        el("span", { part: "title" }, title),
        color && el("span", { part: "color" }, color),
        price !== undefined && el("span", { part: "price" }, this.#money(price)));
      anchor.onclick = anchor.onauxclick = () => this.#tell("click", [id]);
      return anchor;
    }

    // A currency that is no code, such as $, is written as it is.
    #money(price) {
      const currency = this.getAttribute("currency")?.trim() ?? "";
      const isCode = /^[a-z]{3}$/i.test(currency);
      /** @type {Intl.NumberFormatOptions} */
      const style = isCode ? { style: "currency", currency } : { minimumFractionDigits: 2 };
      const [language] = document.documentElement.lang.replace("_", "-").match(/^[a-z]{2,3}(-[a-z]{2})?\b/i) ?? [];
      return (isCode ? "" : currency) + new Intl.NumberFormat(language, style).format(price);
    }
  }

  if (!customElements.get("goeswith-look")) customElements.define("goeswith-look", Look);
})();
