// Promises of scripts that are rejected with nothing to handle them. Only Node is told of these.

/** The reasons by promise, for each sandbox's Promise.prototype. */
const unhandled = new WeakMap<object, Map<object, unknown>>();

let isReporting = false;

export function listenForRejections(): void {
  process.on("unhandledRejection", (reason, promise) => {
    if (Object.getPrototypeOf(promise) === Promise.prototype) throw reason;
    rejectionsBeside(promise)?.set(promise, reason);
  });
  process.on("rejectionHandled", (promise) => rejectionsBeside(promise)?.delete(promise));
}

export function trackRejections(promisePrototype: object): void {
  unhandled.set(promisePrototype, new Map());
}

/** The reasons of a sandbox's unhandled rejections. */
export function takeRejections(promisePrototype: object): unknown[] {
  // Node would report them only after the request has committed, unless it is asked to now.
  isReporting = true;
  try {
    (process as { _tickCallback?: () => void })._tickCallback?.();
  } finally {
    isReporting = false;
  }
  const reasons = [...(unhandled.get(promisePrototype)?.values() ?? [])];
  trackRejections(promisePrototype);
  return reasons;
}

export function isReportingRejections(): boolean {
  return isReporting;
}

function rejectionsBeside(promise: object): Map<object, unknown> | undefined {
  return unhandled.get(Object.getPrototypeOf(promise) as object);
}
