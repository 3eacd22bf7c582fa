// The named package against npm's uuid, ulid and bson, on seeded random inputs, in both directions.
const assert = require("node:assert/strict");
const { createHash } = require("node:crypto");
const { test } = require("node:test");
const { ObjectId } = require("bson");
const ulid = require("ulid");
const uuid = require("uuid");
const snowmint = require(process.argv[2]);

/** A test that runs many times, each with its own repeatable source of random values. */
function property(name, check) {
  test(name, () => {
    for (let round = 0; round < 1000; round += 1) {
      const pool = createHash("shake256", { outputLength: 512 }).update(`${name} ${round}`).digest();
      let used = 0;
      const bytes = (count) => pool.subarray(used, (used += count));
      check({ bytes, below: (limit) => bytes(6).readUIntBE(0, 6) % limit });
    }
  });
}

function randomName({ below }) {
  const character = () => [below(0x80), below(0xd800), 0x10000 + below(0x100000)][below(3)];
  return String.fromCodePoint(...Array.from({ length: below(20) }, character));
}

property("a name gives the same UUID, as text and as bytes", (random) => {
  const namespace = uuid.v4({ random: random.bytes(16) });
  const name = random.below(2) ? randomName(random) : random.bytes(random.below(200));
  assert.equal(snowmint.uuid3(namespace, name), uuid.v3(name, namespace));
  assert.equal(snowmint.uuid5(uuid.parse(namespace), name), uuid.v5(name, namespace));
});

property("their version 1 and 6 UUIDs decode to what they were made from", ({ bytes, below }) => {
  const made = { msecs: below(2 ** 42), nsecs: below(10_000), clockseq: below(2 ** 14), node: bytes(6) };
  for (const number of [1, 6]) {
    const { version, unixMs, clockSeq, node } = snowmint.decodeUuid(uuid[`v${number}`]({ ...made }));
    assert.deepEqual(
      [version, unixMs, clockSeq, node],
      [number, made.msecs, made.clockseq, made.node.readUIntBE(0, 6)],
    );
  }
});

property("their version 7 UUIDs decode to their time and lie within its bounds", ({ bytes, below }) => {
  const msecs = below(2 ** 48 - 1);
  const theirs = uuid.v7({ msecs, random: bytes(16) });
  assert.deepEqual(snowmint.decodeUuid(theirs).time, new Date(msecs));
  const [low, high] = snowmint.uuid7Bounds(new Date(msecs), new Date(msecs + 1));
  assert.ok(low <= theirs && theirs < high && uuid.validate(low) && uuid.validate(high), theirs);
});

property("they accept our UUIDs of every version", ({ bytes, below }) => {
  const named = [snowmint.NAMESPACE_URL, bytes(9)];
  const args = { 2: [below(256), below(2 ** 32)], 3: named, 5: named, 8: [bytes(16)] };
  for (let version = 1; version <= 8; version += 1) {
    assert.equal(uuid.version(snowmint[`uuid${version}`](...(args[version] ?? []))), version);
  }
});

property("their conversions between versions 1 and 6 keep the parts of our UUIDs", ({ bytes }) => {
  const parts = (text) => ["unixMs", "clockSeq", "node"].map((name) => snowmint.decodeUuid(text)[name]);
  const [one, six] = [snowmint.uuid1({ node: bytes(6) }), snowmint.uuid6()];
  assert.deepEqual(parts(uuid.v1ToV6(one)), parts(one));
  assert.deepEqual(parts(uuid.v6ToV1(six)), parts(six));
});

property("our version 7 UUIDs begin as theirs do for the same time", ({ below }) => {
  const msecs = below(2 ** 48);
  assert.equal(snowmint.uuid7(new Date(msecs)).slice(0, 15), uuid.v7({ msecs }).slice(0, 15));
});

property("any ObjectId has the same time", ({ bytes }) => {
  const theirs = new ObjectId(bytes(12));
  for (const spelling of [theirs.toHexString(), theirs.id]) {
    const { id, time } = snowmint.decodeObjectId(spelling);
    assert.deepEqual([id, time], [theirs.toHexString(), theirs.getTimestamp()]);
  }
  assert.deepEqual(snowmint.identify(theirs.inspect())[0].time, theirs.getTimestamp());
});

property("they read our ObjectIds", ({ below }) => {
  const ours = snowmint.objectId({ legacy: below(2) === 1 });
  const theirs = new ObjectId(ours);
  assert.deepEqual([theirs.toHexString(), theirs.getTimestamp()], [ours, snowmint.decodeObjectId(ours).time]);
});

property("ObjectId bounds are their IDs for the same seconds", ({ below }) => {
  const seconds = [below(2 ** 32), below(2 ** 32)].toSorted((left, right) => left - right);
  assert.deepEqual(
    snowmint.objectIdBounds(...seconds.map((second) => new Date(second * 1000))),
    seconds.map((second) => ObjectId.createFromTime(second).toHexString()),
  );
});

property("their ULIDs are read alike", ({ bytes, below }) => {
  const text = ulid.ulid(1 + below(2 ** 48 - 1), () => bytes(1)[0] / 256);
  const ours = snowmint.decodeUlid(text);
  assert.deepEqual(
    [ours.id, ours.unixMs, ours.uuid],
    [text, ulid.decodeTime(text), ulid.ulidToUUID(text).toLowerCase()],
  );
  assert.equal(snowmint.decodeUlid(ours.uuid).id, ulid.uuidToULID(ours.uuid));
});

property("they read our ULIDs alike", ({ below }) => {
  const ms = below(2 ** 48);
  assert.equal(ulid.decodeTime(snowmint.ulid(new Date(ms))), ms);
  const text = snowmint.ulid();
  assert.ok(ulid.isValid(text));
  assert.equal(ulid.decodeTime(text), snowmint.decodeUlid(text).unixMs);
});
