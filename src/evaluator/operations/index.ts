import type { Operation } from "./operation.ts";

/** Each is loaded on first use. */
export const OPERATIONS = {
  insert: async () => (await import("./insert.ts")).insert,
  readDocument: async () => (await import("./documents/read.ts")).readDocument,
  readDocuments: async () => (await import("./documents/read.ts")).readDocuments,
  writeDocument: async () => (await import("./documents/write.ts")).writeDocument,
  removeDocuments: async () => (await import("./documents/write.ts")).removeDocuments,
  writeDocuments: async () => (await import("./documents/bulk-write.ts")).writeDocuments,
  changeRestProperties: async () => (await import("./documents/rest-properties.ts")).changeRestProperties,
  insertContent: async () => (await import("./xdbc.ts")).insertContent,
  spawnModule: async () => (await import("./xdbc.ts")).spawnModule,
  patchDocument: async () => (await import("./patch/patch.ts")).patchDocument,
  readResource: async () => (await import("./extensions/resources.ts")).readResource,
  changeResource: async () => (await import("./extensions/resources.ts")).changeResource,
  readAsset: async () => (await import("./extensions/install.ts")).readAsset,
  writeAsset: async () => (await import("./extensions/install.ts")).writeAsset,
  listAssets: async () => (await import("./extensions/install.ts")).listAssets,
  removeAssets: async () => (await import("./extensions/install.ts")).removeAssets,
  installExtension: async () => (await import("./extensions/install.ts")).installExtension,
  readExtension: async () => (await import("./extensions/install.ts")).readExtension,
  listExtensions: async () => (await import("./extensions/install.ts")).listExtensions,
  search: async () => (await import("./search/search.ts")).search,
  deleteMatches: async () => (await import("./search/search.ts")).deleteMatches,
  values: async () => (await import("./search/lexicons.ts")).values,
  valuesNames: async () => (await import("./search/lexicons.ts")).valuesNames,
  suggestions: async () => (await import("./search/lexicons.ts")).suggestions,
  translateQuery: async () => (await import("./search/movement.ts")).translateQuery,
  listUris: async () => (await import("./search/movement.ts")).listUris,
  readOptions: async () => (await import("./search/stored-options.ts")).readOptions,
  changeOptions: async () => (await import("./search/stored-options.ts")).changeOptions,
  browse: async () => (await import("./console/browse.ts")).browse,
  collections: async () => (await import("./console/browse.ts")).collections,
  functions: async () => (await import("./console/functions.ts")).functions,
  listTriggers: async () => (await import("./triggers.ts")).listTriggers,
  showTrigger: async () => (await import("./triggers.ts")).showTrigger,
  editTrigger: async () => (await import("./triggers.ts")).editTrigger,
  editConfiguration: async () => (await import("./edit-configuration.ts")).editConfiguration,
  staticDocument: async () => (await import("./apps/pages.ts")).staticDocument,
  firstPage: async () => (await import("./apps/pages.ts")).firstPage,
  errorVariables: async () => (await import("./apps/pages.ts")).errorVariables,
  rewrite: async () => (await import("./apps/rewriter.ts")).rewrite,
} satisfies Record<string, () => Promise<Operation>>;

export type OperationName = keyof typeof OPERATIONS;

type RunOf<Name extends OperationName> = Awaited<ReturnType<(typeof OPERATIONS)[Name]>>["run"];

export type OperationInput<Name extends OperationName> = Parameters<RunOf<Name>>[0];
export type OperationResult<Name extends OperationName> = ReturnType<RunOf<Name>>;
