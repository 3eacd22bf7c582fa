// The same tests for Jest and for Vitest, on either npm package.
module.exports = function suite({ test, expect, afterEach, timers }, snowmint, { followClock }, hasAddon) {
  const THEN = new Date("2026-03-01T12:00:00.123Z");
  const ids = new snowmint.IdGenerator("standard", { worker: 1 }, { state: hasAddon ? "host" : "process" });

  afterEach(() => void timers.useRealTimers());

  test("only the addon has host state", () => {
    const onHost = () => new snowmint.IdGenerator("standard", { worker: 2 }, { state: "host" }).next();
    if (hasAddon) expect(onHost()).toBeGreaterThan(0n);
    else expect(onHost).toThrow(/no host state/);
  });

  test("results are made of this realm's types", () => {
    const times = [
      snowmint.decodeUuid(snowmint.uuid7()),
      ids.layout.decode(ids.next()),
      ...snowmint.identify("1499074940"),
    ];
    for (const { time } of times) expect(time).toBeInstanceOf(Date);
    expect(snowmint.repairTimestamp("1970-01-18T08:24:34Z").earliest).toBeInstanceOf(Date);
    expect(ids.layout.bounds("2026-01-01", "2026-01-01")).toBeInstanceOf(Array);
    expect(() => ids.layout.decode("x")).toThrow(snowmint.SnowmintError);
  });

  test("a method works unbound, and a spy on the prototype reaches it", () => {
    const { next } = ids;
    expect(next()).toBeGreaterThan(42n);
    const spy = timers.spyOn(snowmint.IdGenerator.prototype, "next").mockReturnValue(42n);
    expect(next()).toBe(42n);
    spy.mockRestore();
  });

  test("async calls settle under fake timers", async () => {
    timers.useFakeTimers();
    const made = [...(await ids.batchAsync(20_000)), await ids.nextAsync()];
    expect(new Set(made).size).toBe(20_001);
  });

  test("IDs follow the fake clock, forwards and back, and then the real one", async () => {
    const undo = followClock();
    for (const now of [new Date("2040-01-01"), THEN]) {
      timers.useFakeTimers({ now });
      const [low, high] = ids.layout.bounds(now, new Date(+now + 1));
      for (const id of [ids.next(), BigInt(ids.nextString()), await ids.nextAsync(), ...ids.batch(2)]) {
        expect(low <= id && id < high).toBe(true);
      }
      const { decodeTypeid, decodeUlid, decodeUuid, typeid, ulid, uuid7 } = snowmint;
      for (const { unixMs } of [decodeUuid(uuid7()), decodeUlid(ulid()), decodeTypeid(typeid("user"))]) {
        expect(unixMs).toBe(+now);
      }
      expect(snowmint.decodeObjectId(snowmint.objectId()).unixMs).toBe(now - (now % 1000));
      timers.useRealTimers();
    }
    undo();
    undo();
    for (const unixMs of [ids.layout.unixMs(await ids.nextAsync()), snowmint.decodeUuid(snowmint.uuid7()).unixMs]) {
      expect(Math.abs(unixMs - Date.now())).toBeLessThan(60_000);
    }
  });

  test("nothing repeats around followClock", async () => {
    const made = [];
    for (let round = 0; round < 5; round++) {
      made.push(...(await ids.batchAsync(9_000)));
      const undo = followClock();
      for (const shift of [-2, 0, 3, 0, 12]) {
        timers.useFakeTimers({ now: Date.now() + shift });
        made.push(...ids.batch(3_000));
        timers.useRealTimers();
      }
      undo();
    }
    expect(new Set(made).size).toBe(made.length);
  }, 60_000);
};
