import { lexiconAggregateFunctions } from "./aggregates.ts";
import { frequencyFunctions } from "./frequency.ts";
import { rangeFunctions } from "./ranges.ts";
import { referenceFunctions } from "./references.ts";
import { tupleFunctions } from "./tuples.ts";
import { valueFunctions } from "./values.ts";

export const lexiconFunctions = [
  ...referenceFunctions,
  ...valueFunctions,
  ...rangeFunctions,
  ...tupleFunctions,
  ...frequencyFunctions,
  ...lexiconAggregateFunctions,
];
