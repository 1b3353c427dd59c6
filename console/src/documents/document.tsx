import { Download, FileDigit, Save, Trash2 } from "lucide-preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { type Address, type Content, getContent } from "../api/documents.ts";
import { Editor } from "../editor/editor.tsx";
import type { Language } from "../editor/languages.ts";
import "../results/results.css";
import { TreeView } from "../results/tree-view.tsx";
import { LONGEST_PARSED, treeOf } from "../results/tree.ts";
import { navigate } from "../shell/router.ts";
import { Button, Choice, IconButton } from "../ui/button.tsx";
import { download } from "../ui/download.ts";
import { Scroller } from "../ui/layout.tsx";
import { useShortcut } from "../ui/run-button.tsx";
import { Empty, Loaded, Problem } from "../ui/states.tsx";
import { notify } from "../ui/toasts.tsx";
import { useLoad } from "../ui/use-load.ts";
import { Details } from "./details.tsx";
import { useDraft } from "./drafts.ts";
import { askToDelete } from "./listing.tsx";
import { directoryOf, Trail } from "./trail.tsx";

const MODES = [
  { value: "tree", label: "Tree" },
  { value: "source", label: "Edit" },
];

export function DocumentView({ address }: { address: Address }) {
  const content = useLoad((signal) => getContent(address, signal), []);
  return (
    <>
      {!content.value && (
        <div class="bar">
          <Trail path={address.uri} />
        </div>
      )}
      <Loaded from={content}>
        {(value) => <Open address={address} content={value} onSaved={content.reload} />}
      </Loaded>
    </>
  );
}

function Open({ address, content, onSaved }: { address: Address; content: Content; onSaved: () => void }) {
  const { format, blob, text } = content;
  const { uri } = address;
  const draft = useDraft(address, content);
  const hasTree = (format === "xml" || format === "json") && text!.length <= LONGEST_PARSED;
  // XML that has no lines of its own is hard to read as text.
  const [mode, setMode] = useState(
    hasTree && format === "xml" && !draft.isChanged && !/\n\s+</.test(text!) ? "tree" : "source",
  );
  const [saving, setSaving] = useState<{ busy?: boolean; error?: Error }>({});
  const save = async () => {
    if (!draft.isChanged || saving.busy) return;
    setSaving({ busy: true });
    try {
      await draft.save();
      setSaving({});
      notify("Saved");
      onSaved();
    } catch (error) {
      setSaving({ error: error as Error });
    }
  };
  useShortcut("s", save);
  const leave = () => (draft.discard(), navigate("documents", { directory: directoryOf(uri) }));
  return (
    <>
      <div class="bar">
        <Trail path={uri} />
        {hasTree && !draft.isChanged && (
          <Choice label="View" options={MODES} value={mode} onChange={setMode} />
        )}
        {draft.isChanged && (
          <Button kind="quiet" onClick={() => (draft.discard(), setSaving({}))}>
            Discard changes
          </Button>
        )}
        <IconButton
          icon={Download}
          label="Download"
          onClick={() => download(uri.split("/").at(-1)!, [blob])}
        />
        <IconButton icon={Trash2} label="Delete" onClick={() => askToDelete(address, leave)} />
        {text !== undefined && (
          <Button
            kind={draft.isChanged ? "primary" : "plain"}
            icon={Save}
            disabled={!draft.isChanged}
            busy={saving.busy}
            onClick={save}
          >
            Save
          </Button>
        )}
      </div>
      <div class="document">
        <div class="pane">
          {saving.error && <Problem error={saving.error} />}
          {text === undefined ? (
            <Binary blob={blob} />
          ) : (
            <div class="pane" hidden={mode === "tree"}>
              <Editor
                key={draft.start}
                label="Document text"
                language={languageOf(uri, format)}
                value={draft.start.text}
                onChange={draft.change}
              />
            </div>
          )}
          {mode === "tree" && <AsTree format={format} text={text!} />}
        </div>
        <Details address={address} content={content} />
      </div>
    </>
  );
}

function languageOf(uri: string, format: Content["format"]): Language {
  if (format === "xml" || format === "json") return format;
  return /\.xq\w*$/.test(uri) ? "xquery" : /\.[sm]?js$/.test(uri) ? "javascript" : "text";
}

function AsTree({ format, text }: { format: Content["format"]; text: string }) {
  const tree = useMemo(() => treeOf({ format, value: text.replace(/^<\?xml .*?\?>/, "") }), [text]);
  return (
    <Scroller label="Tree">
      <div class="tree padded">
        <TreeView tree={tree} room={1000} />
      </div>
    </Scroller>
  );
}

function Binary({ blob }: { blob: Blob }) {
  // Not SVG: opened from its blob's address, that would be a page of this origin.
  const source = useMemo(
    () => /^image\/(png|jpeg|gif|webp|avif)$/.test(blob.type) && URL.createObjectURL(blob),
    [blob],
  );
  useEffect(() => () => source && URL.revokeObjectURL(source), [source]);
  if (source) return <img class="picture" src={source} alt="The document" />;
  return (
    <Empty icon={FileDigit} title="This is a binary document">
      <p>Download it to see what it holds.</p>
    </Empty>
  );
}
