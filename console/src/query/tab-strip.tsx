import { Plus, X } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { IconButton } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Field, Form } from "../ui/form.tsx";
import { addTab, changeTab, chooseTab, closeTab, currentTab, runs, type Tab, tabs } from "./tabs.ts";

export function TabStrip() {
  const [renamed, setRenamed] = useState<Tab>();
  const strip = useRef<HTMLElement>(null);
  useEffect(
    () => void strip.current!.querySelector("[data-current=true]")!.scrollIntoView({ block: "nearest" }),
    [currentTab.value.id],
  );
  const rename = async ({ name }: Record<string, string>) => {
    changeTab(renamed!, { name });
    setRenamed(undefined);
  };
  return (
    <nav class="tab-strip" ref={strip} aria-label="Open queries">
      {tabs.value.map((tab) => {
        const isCurrent = tab === currentTab.value;
        return (
          <div class="tab" key={tab.id} data-current={isCurrent}>
            <button
              class="clip"
              aria-current={isCurrent}
              title={isCurrent ? "Rename" : undefined}
              onClick={() => (isCurrent ? setRenamed(tab) : chooseTab(tab))}
            >
              {tab.name}
            </button>
            {runs.value[tab.id]?.isRunning && <span class="spinner" />}
            <IconButton icon={X} label={`Close ${tab.name}`} onClick={() => closeTab(tab)} />
          </div>
        );
      })}
      <IconButton
        icon={Plus}
        label="New query"
        onClick={() => addTab({ language: currentTab.value.language })}
      />
      {renamed && (
        <Dialog title="Rename the query" onClose={() => setRenamed(undefined)}>
          <Form action="Rename" onSubmit={rename}>
            <Field label="Name">
              <input name="name" defaultValue={renamed.name} required />
            </Field>
          </Form>
        </Dialog>
      )}
    </nav>
  );
}
