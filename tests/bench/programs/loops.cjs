// Measures a job's JavaScript expressions. The function stands alone, since Chromium is sent its source.
module.exports = function measure(job, require) {
  // Each expression gets a loop of its own, so that V8 optimises it as it would a user's code. Its results are stored
  // where they outlive the loop, so that none of the work can be dropped.
  const results = (globalThis.results = Array.from({ length: 16 }, () => null));
  const sources = job.expressions.map(
    (expression) => `(calls) => { for (let call = 0; call < calls; call++) results[call & 15] = ${expression}; }`,
  );
  const loops = new Function("require", "results", `${job.setup}; return [${sources}];`)(require, results);

  function checkAgreement() {
    const [ours, ...peers] = loops.map((loop) => {
      loop(1);
      return String(results[0]);
    });
    for (const [index, theirs] of peers.entries()) {
      if (theirs !== ours) throw new Error(`${job.expressions[index + 1]} gives ${theirs}, and snowmint ${ours}`);
    }
  }

  /** Nanoseconds a call, for each loop in each round. The loops take turns, so that noise falls on all alike. */
  function takeTurns(bursts, seconds, leastRounds) {
    const samples = loops.map(() => []);
    const end = performance.now() + seconds * 1000;
    while (performance.now() < end || samples[0].length < leastRounds) {
      for (const [index, loop] of loops.entries()) {
        const lastMillisecond = Date.now();
        while (Date.now() === lastMillisecond);
        const start = performance.now();
        loop(bursts[index]);
        samples[index].push(((performance.now() - start) * 1e6) / bursts[index]);
      }
    }
    return samples;
  }

  function speed() {
    if (job.agree) checkAgreement();
    const longest = loops.map(() => job.calls);
    const warmUp = takeTurns(longest, job.seconds / 4, 1);
    const bursts = warmUp.map((times) => Math.min(job.calls, Math.ceil(job.burst_ns / Math.min(...times))));
    return takeTurns(bursts, job.seconds, job.rounds);
  }

  /** Resident bytes after each round. */
  function memory() {
    return Array.from({ length: job.rounds }, () => {
      loops[0](job.calls);
      return process.memoryUsage.rss();
    });
  }

  return { speed, memory }[job.measure]();
};
