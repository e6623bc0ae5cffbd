// <goeswith-look product="HANDLE">: "Complete the look" on a product page. It shows nothing on any error.
(() => {
  const IS_STATIC = false; // `goeswith export --format widget` changes this.
  const FILES = 4093;
  const HOME = new URL(".", document.currentScript.src);
  // Only the page's font and colour come in. Its own rules reach no further than the parts.
  const STYLE = `
    :host { display: block; }
    :host([hidden]) { display: none; }
    section { all: initial; display: block; margin: 32px 0; color: inherit; font-family: inherit; font-size: 15px; line-height: 1.35; direction: inherit; }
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

  // What the page's lists and radio buttons are set to. A variant's label reads "Blue / M - $20".
  function formValues(root) {
    const chosen = [...root.querySelectorAll("select, input[type=radio]:checked")];
    const labels = chosen.flatMap((input) => [input.value, input.selectedOptions?.[0]?.text ?? ""]);
    return new Set(labels.flatMap((label) => [label, ...label.split(/ [/-] /)]).map(plain));
  }

  function webAddress(address, base) {
    const url = address && URL.canParse(address, base) ? new URL(address, base) : null;
    if (!/^https?:$/.test(url?.protocol)) return undefined;
    if (url.hostname === "cdn.shopify.com") url.searchParams.set("width", 480);
    return url.href;
  }

  class Look extends HTMLElement {
    static observedAttributes = ["product", "color", "sku"];
    #pages = new Map();
    #values = new Set();
    #preferred = new Set();
    #turn = 0;
    #shown = "";
    // Themes set their inputs from a click on a swatch, often without an event.
    #follow = () => setTimeout(() => this.#readForm(), 50);

    constructor() {
      super();
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(STYLE);
      this.attachShadow({ mode: "open" }).adoptedStyleSheets = [sheet];
    }

    connectedCallback() {
      for (const kind of ["change", "click"]) document.addEventListener(kind, this.#follow, true);
      this.#values = formValues(document);
      this.#update();
    }

    disconnectedCallback() {
      for (const kind of ["change", "click"]) document.removeEventListener(kind, this.#follow, true);
    }

    attributeChangedCallback() {
      this.#preferred = new Set();
      this.#update();
    }

    #readForm() {
      const values = formValues(document);
      const fresh = [...values].filter((value) => !this.#values.has(value));
      this.#values = values;
      if (fresh.length === 0) return;
      this.#preferred = new Set([...fresh, ...[...this.#preferred].filter((value) => values.has(value))]);
      this.#update();
    }

    #page(reference) {
      if (!this.#pages.has(reference)) this.#pages.set(reference, load(reference));
      return this.#pages.get(reference);
    }

    // What the shopper just chose counts most, then the attributes, then the form as it stands.
    #choice({ choices, chosen }) {
      const color = plain(this.getAttribute("color") ?? "");
      const fit = ({ id, options, skus }) => {
        const among = (values) => options.filter((option) => values.has(plain(option))).length;
        const isNamed = skus.includes(this.getAttribute("sku")) || among(new Set([color])) > 0;
        return 100 * among(this.#preferred) + 10 * isNamed + among(this.#values) + 0.5 * (id === chosen);
      };
      return choices.reduce((best, each) => (fit(each) > fit(best) ? each : best)).id;
    }

    async #update() {
      const turn = ++this.#turn;
      let section = null;
      let shown = "";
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
      this.shadowRoot.replaceChildren(...(section ? [section] : []));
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
      const style = currency ? { style: "currency", currency } : { minimumFractionDigits: 2 };
      return new Intl.NumberFormat(document.documentElement.lang.replace("_", "-") || undefined, style).format(price);
    }
  }

  if (!customElements.get("goeswith-look")) customElements.define("goeswith-look", Look);
})();
