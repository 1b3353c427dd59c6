import { Activity, Database, Files, ListTree, Settings2, Sigma, SquareTerminal, Users } from "lucide-preact";
import type { ComponentType } from "preact";
import type { Icon } from "../ui/button.tsx";

export interface PageEntry {
  readonly path: string;
  readonly title: string;
  readonly icon: Icon;
  readonly load: () => Promise<{ default: ComponentType }>;
}

export const WORK_PAGES: readonly PageEntry[] = [
  { path: "query", title: "Query", icon: SquareTerminal, load: () => import("../query/page.tsx") },
  { path: "documents", title: "Documents", icon: Files, load: () => import("../documents/page.tsx") },
  { path: "tasks", title: "Tasks", icon: Activity, load: () => import("../tasks/page.tsx") },
  { path: "mrsql", title: "MR SQL", icon: Sigma, load: () => import("../mrsql/page.tsx") },
];

export const ADMIN_PAGES: readonly PageEntry[] = [
  { path: "databases", title: "Databases", icon: Database, load: () => import("../admin/databases.tsx") },
  { path: "indexes", title: "Indexes", icon: ListTree, load: () => import("../admin/indexes.tsx") },
  {
    path: "task-server",
    title: "Task server",
    icon: Settings2,
    load: () => import("../admin/task-server.tsx"),
  },
  { path: "security", title: "Users and roles", icon: Users, load: () => import("../admin/security.tsx") },
];

export function pageAt(path: string): PageEntry {
  return [...WORK_PAGES, ...ADMIN_PAGES].find((page) => page.path === path) ?? WORK_PAGES[0];
}
