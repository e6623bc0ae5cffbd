// <goeswith-look product="HANDLE">: "Complete the look" on a product page. It shows nothing on any error.
(() => {
  const IS_STATIC = false; // `goeswith export --format widget` changes this.
  const FILES = 4093;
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
    [part="color"], [part="price"] { opacity: 0.75; font-size: 14px; }`;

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

  async function load(reference) {
    if (!IS_STATIC) return fetched(`api/widget?${new URLSearchParams({ product: reference })}`);
    const number = [...reference].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % FILES, 0);
    const entry = (await fetched(`looks/${number}.json`))[reference];
    const page = typeof entry === "string" ? await load(entry) : entry;
    const named = page.choices.find(({ id, skus }) => id === reference || skus.includes(reference));
    return { ...page, chosen: named?.id ?? page.chosen };
  }

  // A variant's label reads "Black / White / M - $20", and any run of its parts may be an option.
  function namesOf(control) {
    const runs = (parts) => parts.flatMap((_, start) => parts.slice(start).map((_, more) => parts.slice(start, start + more + 1).join("")));
    return [control.value, control.text ?? ""].flatMap((label) => runs(label.split(/ [/-] /).slice(0, 8))).map(plain);
  }

  // What is chosen for this product. Other products' cards have lists and buttons too, so each option
  // is read from the first control that offers most of its values.
  function formValues(choices) {
    /** @type {(HTMLElement & Partial<HTMLInputElement & HTMLOptionElement>)[][]} */
    const groups = [...document.querySelectorAll("select")].map((list) => [...list.options]);
    for (const radio of [...document.querySelectorAll("input")].filter(({ type }) => type === "radio")) {
      const group = groups.find(([first]) => first?.name === radio.name && first.form === radio.form);
      if (group) group.push(radio);
      else groups.push([radio]);
    }
    const order = (a, b) => (a[0].compareDocumentPosition(b[0]) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1);
    const offers = groups.filter((group) => group.length > 0).sort(order).map((group) => ({ group, names: new Set(group.flatMap(namesOf)) }));
    return choices[0].options.flatMap((_, at) => {
      const wanted = [...new Set(choices.map(({ options }) => plain(options[at] ?? "")))];
      const counts = offers.map(({ names }) => wanted.filter((name) => names.has(name)).length);
      const group = Math.max(...counts) > 0 ? offers[counts.indexOf(Math.max(...counts))].group : [];
      return group.filter((control) => control.checked || control.selected).flatMap(namesOf).filter((name) => wanted.includes(name));
    });
  }

  function webAddress(address, base) {
    const url = address && URL.canParse(address, base) ? new URL(address, base) : null;
    if (!url || !/^https?:$/.test(url.protocol)) return undefined;
    if (url.hostname === "cdn.shopify.com") url.searchParams.set("width", "480");
    return url.href;
  }

  class Look extends HTMLElement {
    static observedAttributes = ["product", "color", "sku", "heading", "currency", "link"];
    #pages = new Map();
    /** @type {string | null} */
    #formAtFirst = null;
    #hasShopperChosen = false;
    #turn = 0;
    /** @type {string | null} */
    #shown = null;
    #root = this.attachShadow({ mode: "open" });
    // Themes set their inputs from a click on a swatch, often without an event.
    #follow = () => this.#shown && setTimeout(() => this.#update(), 50);

    constructor() {
      super();
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(STYLE);
      this.#root.adoptedStyleSheets = [sheet];
    }

    connectedCallback() {
      for (const kind of ["change", "click"]) document.addEventListener(kind, this.#follow, true);
      this.#update();
    }

    disconnectedCallback() {
      for (const kind of ["change", "click"]) document.removeEventListener(kind, this.#follow, true);
    }

    attributeChangedCallback(name) {
      if (["product", "color", "sku"].includes(name)) [this.#formAtFirst, this.#hasShopperChosen] = [null, false];
      this.#shown = null;
      this.#update();
    }

    #page(reference) {
      if (!this.#pages.has(reference)) this.#pages.set(reference, load(reference));
      return this.#pages.get(reference);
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
      return choices.reduce((best, each) => (fit(each) > fit(best) ? each : best)).id;
    }

    async #update() {
      const turn = ++this.#turn;
      let section = null;
      let shown;
      try {
        await null; // So that attributes which change together ask once.
        if (turn !== this.#turn || !this.getAttribute("product")) return;
        const page = await this.#page(this.getAttribute("product"));
        shown = this.#choice(page);
        const cards = page.looks[shown] ?? (await this.#page(shown)).looks[shown];
        if (cards.length > 0) section = this.#section(cards);
      } catch (error) {
        this.#pages.clear();
        shown = "";
        console.warn("goeswith:", error.message);
      }
      if (turn !== this.#turn || (shown && shown === this.#shown)) return;
      this.#shown = shown;
      this.#root.replaceChildren(...(section ? [section] : []));
    }

    #section(cards) {
      return el("section", { part: "look", "aria-labelledby": "heading" },
        el("h2", { part: "heading", id: "heading" }, this.getAttribute("heading") ?? "Complete the look"),
        el("ul", { part: "list" }, ...cards.map((card) => el("li", { part: "card" }, this.#card(card)))));
    }

    #card({ handle, title, color, url, image, price }) {
      const link = this.getAttribute("link")?.replace("{handle}", encodeURIComponent(handle)) ?? url;
      const src = webAddress(image, HOME);
      const blank = el("span", { part: "photo" });
      // The server tells an allowed site's pictures by their referrer, whatever the page's policy.
      const photo = src ? el("img", { part: "photo", alt: "", loading: "lazy", referrerpolicy: "origin", src }) : blank;
      photo.onerror = () => photo.replaceWith(blank);
      return el("a", { href: webAddress(link, location.href) }, photo,
        el("span", { part: "title" }, title),
        color && el("span", { part: "color" }, color),
        price !== undefined && el("span", { part: "price" }, this.#money(price)));
    }

    #money(price) {
      const currency = this.getAttribute("currency");
      /** @type {Intl.NumberFormatOptions} */
      const style = currency ? { style: "currency", currency } : { minimumFractionDigits: 2 };
      return new Intl.NumberFormat(document.documentElement.lang.replace("_", "-") || undefined, style).format(price);
    }
  }

  if (!customElements.get("goeswith-look")) customElements.define("goeswith-look", Look);
})();
