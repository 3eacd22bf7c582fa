import { bindMethods } from "./bind-methods.js";
import { cached } from "./cache.js";
import { SnowmintError } from "./error.js";
import type { Id } from "./inputs.js";
import { flatten } from "./options.js";
import { validator, type StandardValidator } from "./standard-schema.js";
import { Kept, rustFunctions } from "./rust.js";
import { sorted } from "./values.js";

/** What a table's keys are. */
export type CodecKind = "int" | "uuid";

/** The text of a codec with this prefix. A function that takes one can't be given another codec's. */
export type PublicId<Prefix extends string> = `${Prefix}_${string}`;

type Key<Kind> = Kind extends "uuid" ? string : bigint;
type KeyInput<Kind> = Kind extends "uuid" ? string | Uint8Array : Id;
/** Any `string` may be tried, but not one that is known to have another prefix. */
type Decodable<Text, Prefix extends string> = Text & (string extends Text ? unknown : PublicId<Prefix>);

/** What `plain` passes for a key. No user can, so a missing key never gives a plain codec. */
const NO_KEY = Symbol("no key");
const codecs = new Map<string, Kept>();
const inRust = rustFunctions("newCodec", "encodePublicId", "decodePublicId", "isPublicId");

/** The message shows no value, which could be a second key in the wrong place. */
function kindIn(options: unknown): unknown {
  const flat = flatten(options);
  if (flat.length === 0 || (flat.length === 2 && flat[0] === "kind")) return flat[1];
  throw new SnowmintError("invalid_option", "a codec's only option is `kind`, and several keys go in an array");
}

/**
 * Turns a table's keys into opaque public IDs such as "ord_6pcpqs97wchczs8ysrwyv3dsdv", and back. It hides; it doesn't
 * authorise. Nothing shows its key, which never belongs in a page.
 */
export class IdCodec<Prefix extends string = string, Kind extends CodecKind = "int"> {
  /** What its texts start with, before the underscore. */
  readonly prefix: Prefix;
  /** What it encodes. */
  readonly kind: Kind;
  readonly #kept: Kept;

  /**
   * @param key 32 characters or more, or an array of such keys, newest first. `snowmint generate key` makes one. For
   * UUIDs there is one key only, and a wrong text decodes to a UUID that matches no row.
   */
  constructor(prefix: Prefix, key: string | readonly string[], options?: { kind?: Kind | undefined }) {
    // The cache must see the very values that Rust has read.
    const [name, keys] = [sorted(prefix), sorted(key)];
    const made = new Kept(inRust.newCodec(name, kindIn(options), (key as unknown) !== NO_KEY, keys));
    this.kind = made.wire.text as Kind;
    this.prefix = prefix;
    this.#kept = cached(codecs, JSON.stringify([name, this.kind, keys]), () => made.collected());
    if (this.#kept !== made) made.free();
    bindMethods<IdCodec<Prefix, Kind>>(this, ["encode", "decode", "isValid"]);
  }

  /** A codec with no key, which hides nothing. For UUIDs, its texts are TypeIDs. */
  static plain<Prefix extends string, Kind extends CodecKind = "int">(
    prefix: Prefix,
    options?: { kind?: Kind | undefined },
  ): IdCodec<Prefix, Kind> {
    return new IdCodec(prefix, NO_KEY as unknown as string, options);
  }

  /** The public ID, by the newest key. */
  encode(id: KeyInput<Kind>): PublicId<Prefix> {
    return inRust.encodePublicId(this.#kept.number, id).text as PublicId<Prefix>;
  }

  /** The ID that a public one stands for, by any of the keys. Anything else throws `invalid_id`. */
  decode<Text extends string>(text: Decodable<Text, Prefix>): Key<Kind> {
    return inRust.decodePublicId(this.#kept.number, text).value(0);
  }

  /** Whether `decode` would give a UUID, or an integer that a BIGINT holds. */
  isValid(text: unknown): text is PublicId<Prefix> {
    return inRust.isPublicId(this.#kept.number, text).flag(0);
  }

  /** Makes it a Standard Schema, from a public ID to the table's key. */
  get "~standard"(): StandardValidator<PublicId<Prefix>, Key<Kind>> {
    return validator((text) => this.decode(text as string));
  }
}
