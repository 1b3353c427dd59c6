/** One place where an application relies on the platform: a call of a built-in, or an import of a library that comes with it. */
export interface Use {
  readonly kind: "function" | "module";
  readonly name: string;
  readonly line: number;
  readonly isThere: boolean;
}

export function isPlatformPath(path: string): boolean {
  return /^\/?MarkLogic\//.test(path);
}
