// An auction site in the shape that the XMark queries read, with about XMark's proportions.
import { closeSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import type { Random } from "./random.ts";

const PER_MEGABYTE = { person: 255, item: 217, open: 120, closed: 97, category: 10 };
const REGION_SHARES = {
  africa: 0.025,
  asia: 0.09,
  australia: 0.1,
  europe: 0.28,
  namerica: 0.46,
  samerica: 0.045,
};
const SYLLABLES = "ba ren to mi sha lu ker an do vel is or pha nu te gri mon ad el cy wor th".split(" ");
const COUNTRIES = "Chile Denmark Ghana India Japan Kenya Nepal Norway Peru Samoa Spain Uruguay".split(" ");
const MARKS = ["bold", "emph", "keyword"];
const GOLD_CHANCE = 0.0006;

const tag = (name: string, content: string | number) => `<${name}>${content}</${name}>\n`;
const times = (count: number, make: () => string, separator = "") =>
  Array.from({ length: count }, make).join(separator);

class Auction {
  readonly counts: typeof PER_MEGABYTE;
  private readonly random: Random;
  private readonly vocabulary: string[];

  constructor(megabytes: number, random: Random) {
    const counts = Object.entries(PER_MEGABYTE).map(([kind, count]) => [kind, Math.ceil(count * megabytes)]);
    this.counts = Object.fromEntries(counts) as typeof PER_MEGABYTE;
    this.random = random;
    this.vocabulary = Array.from({ length: 15_000 }, () => this.some(1, 4, () => random.pick(SYLLABLES)));
  }

  category(id: number): string {
    return `<category id="category${id}">\n${tag("name", this.words(1, 4))}${this.description()}</category>\n`;
  }

  item(id: number): string {
    const { random } = this;
    const mail = () =>
      tag("mail", tag("from", this.name()) + tag("to", this.name()) + tag("date", this.date()) + this.text());
    return [
      `<item id="item${id}">\n`,
      tag("location", random.chance(0.75) ? "United States" : random.pick(COUNTRIES)),
      tag("quantity", random.int(1, 2)),
      tag("name", this.words(1, 4)),
      tag("payment", random.pick(["Cash", "Creditcard", "Money order, Personal Check"])),
      this.description(),
      tag("shipping", this.words(4, 12)),
      this.some(1, 6, () => this.reference("incategory", "category")),
      tag("mailbox", this.some(0, 2, mail)),
      "</item>\n",
    ].join("");
  }

  person(id: number): string {
    const { random } = this;
    const watch = () => `<watch open_auction="open_auction${random.int(0, this.counts.open - 1)}"/>\n`;
    return [
      `<person id="person${id}">\n`,
      tag("name", this.name()),
      tag("emailaddress", `mailto:${this.word()}@${this.word()}.example`),
      this.maybe(tag("phone", `+${random.int(1, 99)} ${random.int(1e6, 1e8)}`)),
      this.maybe(this.address()),
      this.maybe(tag("homepage", `http://${this.word()}.example/~${this.word()}`)),
      this.maybe(
        tag(
          "creditcard",
          times(4, () => String(random.int(1000, 9999)), " "),
        ),
      ),
      this.maybe(this.profile()),
      this.maybe(tag("watches", this.some(0, 8, watch))),
      "</person>\n",
    ].join("");
  }

  open(id: number): string {
    const { random } = this;
    const bidder = () =>
      tag(
        "bidder",
        tag("date", this.date()) +
          tag(
            "time",
            times(3, () => String(random.int(10, 23)), ":"),
          ) +
          this.reference("personref", "person") +
          tag("increase", this.money(15)),
      );
    return [
      `<open_auction id="open_auction${id}">\n`,
      tag("initial", this.money(100)),
      this.maybe(tag("reserve", this.money(250))),
      this.some(0, 10, bidder),
      tag("current", this.money(200)),
      this.maybe(tag("privacy", random.pick(["Yes", "No"]))),
      this.reference("itemref", "item"),
      this.reference("seller", "person"),
      this.terms(),
      tag("interval", tag("start", this.date()) + tag("end", this.date())),
      "</open_auction>\n",
    ].join("");
  }

  closed(): string {
    const parties = this.reference("seller", "person") + this.reference("buyer", "person");
    const sale = this.reference("itemref", "item") + tag("price", this.money(120)) + tag("date", this.date());
    return tag("closed_auction", parties + sale + this.terms());
  }

  private terms(): string {
    const happiness = tag("happiness", this.random.int(1, 10));
    const annotation = tag("annotation", this.reference("author", "person") + this.description() + happiness);
    return annotation + tag("quantity", 1) + tag("type", this.random.pick(["Regular", "Featured"]));
  }

  private address(): string {
    const { int, pick } = this.random;
    const place = tag("street", `${int(1, 99)} ${this.word()} St`) + tag("city", this.word());
    return tag("address", place + tag("country", pick(COUNTRIES)) + tag("zipcode", int(1, 40)));
  }

  private profile(): string {
    const { int, pick } = this.random;
    return [
      `<profile income="${this.money(42_000)}">\n`,
      this.some(0, 6, () => this.reference("interest", "category")),
      this.maybe(tag("education", pick(["College", "High School", "Graduate School", "Other"]))),
      this.maybe(tag("gender", pick(["female", "male"]))),
      tag("business", pick(["Yes", "No"])),
      this.maybe(tag("age", int(18, 80))),
      "</profile>\n",
    ].join("");
  }

  private description(): string {
    const part = (depth: number): string =>
      depth < 2 && this.random.chance(0.28)
        ? tag(
            "parlist",
            this.some(2, 4, () => tag("listitem", part(depth + 1))),
          )
        : this.text();
    return tag("description", part(0));
  }

  private text(): string {
    const marked = (depth: number): string => {
      const name = this.random.pick(MARKS);
      const inner = depth === 0 && this.random.chance(0.2) ? marked(1) : "";
      return ` <${name}> ${this.words(1, 12)}${inner} </${name}> `;
    };
    return tag("text", this.some(0, 3, () => this.words(5, 50) + marked(0)) + this.words(5, 50));
  }

  private reference(name: string, kind: "person" | "item" | "category"): string {
    return `<${name} ${kind}="${kind}${this.random.int(0, this.counts[kind] - 1)}"/>\n`;
  }

  /** Small amounts are the most common. */
  private money(mean: number): string {
    return (0.01 - mean * Math.log(1 - this.random.between(0, 1))).toFixed(2);
  }

  private date(): string {
    return `${this.random.int(10, 12)}/${this.random.int(10, 28)}/${this.random.int(1998, 2001)}`;
  }

  private name(): string {
    return this.words(2, 2).replace(/\b\w/g, (letter) => letter.toUpperCase());
  }

  private words(least: number, most: number): string {
    return times(this.random.int(least, most), () => this.word(), " ");
  }

  private word(): string {
    return this.random.chance(GOLD_CHANCE) ? "gold" : this.random.pick(this.vocabulary);
  }

  private some(least: number, most: number, make: () => string): string {
    return times(this.random.int(least, most), make);
  }

  private maybe(text: string): string {
    return this.random.chance(0.5) ? text : "";
  }
}

/** Writes auction.xml, of about that many megabytes. */
export function generateAuction(folder: string, megabytes: number, random: Random): void {
  const auction = new Auction(megabytes, random);
  const { counts } = auction;
  const file = openSync(join(folder, "auction.xml"), "w");
  const list = (name: string, count: number, make: (index: number) => string) => {
    writeSync(file, `<${name}>\n`);
    for (let index = 0; index < count; index++) writeSync(file, make(index));
    writeSync(file, `</${name}>\n`);
  };
  let items = 0;
  writeSync(file, "<site>\n<regions>\n");
  for (const [region, share] of Object.entries(REGION_SHARES))
    list(region, share * counts.item, () => auction.item(items++));
  writeSync(file, "</regions>\n");
  list("categories", counts.category, (id) => auction.category(id));
  list("people", counts.person, (id) => auction.person(id));
  list("open_auctions", counts.open, (id) => auction.open(id));
  list("closed_auctions", counts.closed, () => auction.closed());
  writeSync(file, "</site>\n");
  closeSync(file);
}
