import { LogOut, Menu, Moon, Sun, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { IconButton } from "../ui/button.tsx";
import { attempt } from "../ui/toasts.tsx";
import { Brand } from "./brand.tsx";
import { ADMIN_PAGES, type PageEntry, WORK_PAGES } from "./pages.ts";
import { linkTo } from "./router.ts";
import { signOut, user } from "./session.ts";
import { theme, toggleTheme } from "./theme.ts";

export function Sidebar({ current }: { current: PageEntry }) {
  const [isOpen, setOpen] = useState(false);
  const link = (page: PageEntry) => (
    <a href={linkTo(page.path)} aria-current={page === current && "page"} onClick={() => setOpen(false)}>
      <page.icon />
      {page.title}
    </a>
  );
  const isDark = theme.value === "dark";
  return (
    <header class="sidebar" data-open={isOpen}>
      <div class="sidebar-top">
        <Brand />
        <IconButton
          icon={isOpen ? X : Menu}
          label="Menu"
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        />
      </div>
      <nav aria-label="Pages">
        {WORK_PAGES.map(link)}
        <p class="caption">Administration</p>
        {ADMIN_PAGES.map(link)}
      </nav>
      <div class="account">
        <span class="avatar" aria-hidden="true">
          {[...user.value!][0]}
        </span>
        <span class="grow clip">{user.value}</span>
        <IconButton
          icon={isDark ? Sun : Moon}
          label={isDark ? "Light theme" : "Dark theme"}
          onClick={toggleTheme}
        />
        <IconButton icon={LogOut} label="Sign out" onClick={() => attempt(signOut)} />
      </div>
    </header>
  );
}
