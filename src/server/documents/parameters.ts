import {
  ALL_FACETS,
  type Categories,
  FACETS,
  type Pairs,
  type ReadOptions,
  type TransformCall,
  type VersionCheck,
  type Versioning,
} from "../../evaluator/operations/documents/settings.ts";
import type { MetadataParameters } from "../../evaluator/operations/documents/write.ts";
import { type Format, FORMATS } from "../../formats/mimetypes.ts";
import type { Call } from "../call.ts";
import { HttpError } from "../errors.ts";
import { libraryOf } from "../extensions/library.ts";
import { restPropertiesOf } from "./properties.ts";

export const TRANSFORM_PARAMETERS = ["transform", "trans:"];
export const READ_PARAMETERS = ["category", "format", ...TRANSFORM_PARAMETERS];
export const METADATA_PARAMETERS = ["collection", "quality", "perm:", "prop:", "value:"];

const CATEGORIES = ["content", "metadata", ...Object.keys(FACETS)];
const CONTENT: Categories = { content: true, facets: [] };

export function readOptionsOf(call: Call): ReadOptions {
  const properties = restPropertiesOf(call);
  const standing = properties["document-transform-out"];
  const applies = standing !== "" && (properties["document-transform-all"] || !call.user.has("rest-writer"));
  const transforms = [applies ? transformNamed(call, standing, []) : undefined, transformOf(call)];
  return {
    categories: categoriesOf(call),
    metadataFormat: call.format,
    transforms: transforms.filter((each) => each !== undefined),
    versioning: versioningOf(call),
  };
}

export function transformOf(call: Call): TransformCall | undefined {
  const name = call.parameter("transform");
  return name === undefined ? undefined : transformNamed(call, name, prefixed(call, "trans:"));
}

function transformNamed(call: Call, name: string, parameters: Pairs): TransformCall {
  return { library: libraryOf(call), name, parameters, accept: call.header("accept") };
}

export function categoriesOf(call: Call): Categories {
  const names = call.choices("category", CATEGORIES);
  if (names.length === 0) return CONTENT;
  const named = Object.entries(FACETS).flatMap(([name, facet]) => (names.includes(name) ? [facet] : []));
  return { content: names.includes("content"), facets: names.includes("metadata") ? ALL_FACETS : named };
}

export function formatParameter(call: Call): Format | undefined {
  return call.choice("format", FORMATS);
}

/** Undefined if there are none. */
export function metadataParameters(call: Call): MetadataParameters | undefined {
  const lists = {
    collections: call.query.getAll("collection"),
    permissions: prefixed(call, "perm:"),
    properties: prefixed(call, "prop:"),
    values: prefixed(call, "value:"),
  };
  const quality = call.parameter("quality");
  return quality !== undefined || Object.values(lists).some(({ length }) => length > 0)
    ? { ...lists, quality }
    : undefined;
}

/** The parameters whose names start so, without that start. */
export function prefixed({ query }: Call, prefix: string): Pairs {
  const pairs: [string, string][] = [];
  query.forEach((value, name) => name.startsWith(prefix) && pairs.push([name.slice(prefix.length), value]));
  return pairs;
}

export function versioningOf(call: Call): Versioning {
  const { "update-policy": policy, "content-versions": older } = restPropertiesOf(call);
  return policy === "version-required" ? "required" : policy === "version-optional" ? "optional" : older;
}

export function versionCheckOf(call: Call): VersionCheck {
  return {
    versioning: versioningOf(call),
    version: versionsIn(call, "if-match")?.[0],
    mustBeNew: call.header("if-none-match") === "*",
  };
}

/** Some clients quote them, and others do not. */
export function versionsIn(call: Call, header: string): string[] | undefined {
  return call
    .header(header)
    ?.split(",")
    .map((tag) => tag.trim().replace(/^(W\/)?"|"$/g, ""));
}

export function requiredParameter(call: Call, name: string): string {
  return call.parameter(name) || missing(name);
}

export function urisOf({ query }: Call): string[] {
  return query.has("uri") ? query.getAll("uri") : missing("uri");
}

function missing(name: string): never {
  throw new HttpError(400, "REST-REQUIREDPARAM", `The parameter ${name} is required`);
}
