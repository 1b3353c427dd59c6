import { hash } from "node:crypto";
import type { Step } from "./query.ts";

/**
 * A term is a 53-bit number: three bits of class above a 50-bit hash. Terms that a query trusts
 * without reading the document use SHA-256, so that nobody can make two of them collide. URIs
 * and values are many, and are checked against the document, so they use a quick hash.
 */
export type Term = number;

const CLASS_SIZE = 2 ** 50;
const URI = 0;
const STRUCTURE = 1;
const PERMISSION = 2;
const TEXT = 3;
/** Words take this class and the next. */
const WORD = 4;

export const FIRST_WORD_TERM: Term = WORD * CLASS_SIZE;

/** The path of no steps. */
export const ROOT_PATH: Term = STRUCTURE * CLASS_SIZE;

export const pathTerm = (parent: Term, step: Step): Term =>
  exactTerm(STRUCTURE, "path", parent, ...stepParts(step));
export const nameTerm = (step: Step): Term => exactTerm(STRUCTURE, "name", ...stepParts(step));
export const repeatedPathTerm = (path: Term): Term => exactTerm(STRUCTURE, "repeated", path);
export const scatteredNameTerm = (name: Term): Term => exactTerm(STRUCTURE, "scattered", name);
export const collectionTerm = (name: string): Term => exactTerm(STRUCTURE, "collection", name);
export const directoryTerm = (uri: string, deep: boolean): Term =>
  exactTerm(STRUCTURE, "directory", uri, deep);
export const facetTerm = (facet: string): Term => exactTerm(STRUCTURE, "facet", facet);
export const permissionTerm = (role: string, capability: string): Term =>
  exactTerm(PERMISSION, role, capability);

export function uriTerm(uri: string): Term {
  let high = 0;
  let low = 0;
  for (let index = 0; index < uri.length; index++) {
    high = stirHigh(high, uri.charCodeAt(index));
    low = stirLow(low, uri.charCodeAt(index));
  }
  return quickTerm(URI, high, low);
}

export function isUriTerm(term: Term): boolean {
  return term < CLASS_SIZE;
}

/** The term of a value, from the two halves of its quick hash. */
export function textTerm(high: number, low: number): Term {
  return quickTerm(TEXT, high, low);
}

// The quick hash runs as two independent 32-bit halves, which JavaScript keeps in registers.
export function stirHigh(state: number, input: number): number {
  return ~Math.imul(((state << 5) | (state >>> 27)) ^ input, 0x9e3779b1);
}

export function stirLow(state: number, input: number): number {
  return Math.imul(((state << 15) | (state >>> 17)) + input, 0x85ebca77) ^ 1;
}

function quickTerm(termClass: number, high: number, low: number): Term {
  return ((termClass << 18) | (avalanche(high) >>> 14)) * 2 ** 32 + (avalanche(low ^ high) >>> 0);
}

function avalanche(state: number): number {
  state = Math.imul(state ^ (state >>> 16), 0x7feb352d);
  state = Math.imul(state ^ (state >>> 15), 0x846ca68b);
  return state ^ (state >>> 16);
}

function stepParts(step: Step): (string | boolean)[] {
  return [step.attribute, step.namespace, step.local];
}

const MAX_REMEMBERED_TERMS = 10_000;
const rememberedTerms = new Map<string, Term>();

function exactTerm(termClass: number, ...parts: (string | number | boolean)[]): Term {
  const key = JSON.stringify([termClass, parts]);
  let term = rememberedTerms.get(key);
  if (term === undefined) {
    term = termClass * CLASS_SIZE + (parseInt(hash("sha256", key).slice(0, 13), 16) % CLASS_SIZE);
    if (rememberedTerms.size === MAX_REMEMBERED_TERMS) rememberedTerms.clear();
    rememberedTerms.set(key, term);
  }
  return term;
}
