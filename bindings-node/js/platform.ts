/** Gives generators what only Node has: an environment, leases, events and a thread pool. */

import { cached } from "../../bindings-js/js/cache.js";
import { platform, timer, timersAreFake } from "../../bindings-js/js/platform.js";
import { MAX_LENGTH, sorted } from "../../bindings-js/js/values.js";
import { addon } from "./addon.js";
import { listenForEvents, publishEvents } from "./events.js";
import { noteProcessState } from "./siblings.js";
import { Lease } from "./stores.js";

const leasesByUrl = new Map<string, Lease>();
let pausing: Promise<void> | undefined;

Object.assign(platform, {
  stateVariable: () => process.env["SNOWMINT_STATE_DIR"] ?? "",

  // Generators with the same URL share a worker, so that a program may make one for each request.
  leaseAt: (spec, field, url) =>
    typeof url === "string" && url.length <= MAX_LENGTH && url.includes("://")
      ? cached(leasesByUrl, `${spec} ${String(sorted(field))} ${url}`, () => new Lease(url))
      : undefined,

  noteIssuer(hasProcessState) {
    listenForEvents();
    if (hasProcessState) noteProcessState();
  },

  publishEvents,

  // A disk answers soon, so calls that wait for it share one of libuv's threads. A store or a tick can take long, and a
  // timer leaves those threads free, unless a test has faked it.
  pause: (ms, isForDisk) =>
    isForDisk || timersAreFake()
      ? (pausing ??= addon()
          .pause(ms)
          .finally(() => (pausing = undefined)))
      : timer(ms),
} satisfies Partial<typeof platform>);
