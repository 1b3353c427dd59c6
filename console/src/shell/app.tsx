import "./shell.css";
import { useEffect, useErrorBoundary } from "preact/hooks";
import { isRefused } from "../api/client.ts";
import { Confirmation } from "../ui/dialog.tsx";
import { Failure, Loaded, Loading } from "../ui/states.tsx";
import { Toasts } from "../ui/toasts.tsx";
import { useLoad } from "../ui/use-load.ts";
import { pageAt, type PageEntry } from "./pages.ts";
import { route } from "./router.ts";
import { user } from "./session.ts";
import { Sidebar } from "./sidebar.tsx";
import { SignIn } from "./sign-in.tsx";

export function App() {
  if (user.value === undefined) return <Loading />;
  const page = pageAt(route.value.page);
  return (
    <>
      {isRefused.value || user.value === null ? <SignIn /> : null}
      {/* It stays while a session that has expired is renewed, so that no edit is lost. */}
      {user.value !== null && (
        <div class="shell" hidden={isRefused.value}>
          <Sidebar current={page} />
          <main>
            <CurrentPage key={page.path} page={page} />
          </main>
        </div>
      )}
      <Confirmation />
      <Toasts />
    </>
  );
}

function CurrentPage({ page }: { page: PageEntry }) {
  const [fault, retry] = useErrorBoundary();
  const module = useLoad(page.load, []);
  useEffect(() => void (document.title = `${page.title} · coppice`), []);
  if (fault) return <Failure error={fault} onRetry={retry} />;
  return <Loaded from={module}>{({ default: Content }) => <Content />}</Loaded>;
}
