export const QUERY =
  "select c.symbol, c.name, p.day, p.open, p.close from company c join price p on p.company_id = c.id";

const ODD_DAYS = "function (row) { if (new Date(row.day).getDate() % 2 === 1) emit(row) }";
const ADD_CENTS = "function (day, cents) { return cents.reduce((sum, next) => sum + next) }";

/** coppice and the plain script run the same functions. */
export const JOBS = {
  collate: {
    map: ODD_DAYS,
    reduce: `function (rows) {
      const companies = {};
      for (const row of rows) (companies[row.symbol] ??= { name: row.name })[row.day] = [row.open, row.close];
      return companies;
    }`,
  },
  "map only": { map: ODD_DAYS },
  keyed: {
    map: "function (row) { emit(row.day, Math.round((row.close - row.open) * 100)) }",
    combine: ADD_CENTS,
    reduce: ADD_CENTS,
  },
};
