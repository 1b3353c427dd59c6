import "./documents.css";
import { FilePlus2, Upload } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { chosenDatabase, database, DatabasePicker } from "../shell/database.tsx";
import { navigate, route } from "../shell/router.ts";
import { Button } from "../ui/button.tsx";
import { SearchBox } from "../ui/form.tsx";
import { Page } from "../ui/layout.tsx";
import { useSettled } from "../ui/use-settled.ts";
import { Collections } from "./collections.tsx";
import { DocumentView } from "./document.tsx";
import { DropZone, type Picked } from "./drop-zone.tsx";
import { Hits } from "./hits.tsx";
import { Listing } from "./listing.tsx";
import { NewDocument } from "./new-document.tsx";
import { Trail } from "./trail.tsx";
import { UploadDialog } from "./upload.tsx";

export default function DocumentsPage() {
  const { uri, directory, collection, database: linked } = route.value.parameters;
  useLayoutEffect(() => void (linked && (chosenDatabase.value = linked)), [linked]);
  const [picked, setPicked] = useState<readonly Picked[]>([]);
  const [isCreating, setCreating] = useState(false);
  const [changes, setChanges] = useState(0);
  const [text, setText] = useState("");
  const words = useSettled(text.trim());
  const chooser = useRef<HTMLInputElement>(null);
  const scope = { database: database.value, directory, collection };
  const key = JSON.stringify([scope, changes]);
  const choose = (input: HTMLInputElement) => {
    setPicked(Array.from(input.files!, (file) => ({ path: file.name, file })));
    input.value = "";
  };
  const actions = (
    <>
      <DatabasePicker onChange={() => navigate("documents")} />
      <Button icon={FilePlus2} aria-label="New document" onClick={() => setCreating(true)}>
        <span class="wide-only">New</span>
      </Button>
      <Button kind="primary" icon={Upload} aria-label="Upload" onClick={() => chooser.current!.click()}>
        <span class="wide-only">Upload</span>
      </Button>
      <input ref={chooser} type="file" multiple hidden onChange={(event) => choose(event.currentTarget)} />
    </>
  );
  return (
    <Page title="Documents" actions={actions} fills>
      <DropZone onDrop={setPicked}>
        {uri !== undefined && (
          <DocumentView key={`${database.value} ${uri}`} address={{ database: database.value, uri }} />
        )}
        {/* It stays behind an open document, so that going back finds the same search. */}
        <div class="browser" hidden={uri !== undefined}>
          {uri === undefined && (
            <Collections
              key={`${database.value} ${changes}`}
              database={database.value}
              current={collection}
            />
          )}
          <div class="pane">
            <div class="bar">
              <Trail path={directory ?? ""} collection={collection} />
              <SearchBox label="Search the text" value={text} onInput={setText} />
            </div>
            {uri === undefined &&
              (words ? (
                <Hits key={key + words} scope={scope} words={words} />
              ) : (
                <Listing key={key} scope={scope} onChange={() => setChanges(changes + 1)} />
              ))}
          </div>
        </div>
      </DropZone>
      {picked.length > 0 && (
        <UploadDialog
          picked={picked}
          scope={scope}
          onClose={() => (setPicked([]), setChanges(changes + 1))}
        />
      )}
      {isCreating && <NewDocument scope={scope} onClose={() => setCreating(false)} />}
    </Page>
  );
}
