// A task: writes the fine into one loan, and returns it.
declareUpdate();

const PENCE_PER_DAY = 10;
const stored = cts.doc(external.uri);
const loan = stored.toObject();
const daysLate = fn.daysFromDuration(external.today.subtract(xs.date(loan.due)));
const fine = Math.max(daysLate, 0) * PENCE_PER_DAY;

xdmp.nodeReplace(stored.root, { ...loan, fine });
fine;
