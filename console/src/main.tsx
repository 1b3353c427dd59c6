import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/jetbrains-mono/wght.css";
import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/surfaces.css";
import { render } from "preact";
import { App } from "./shell/app.tsx";
import { resumeSession } from "./shell/session.ts";

render(<App />, document.body.appendChild(document.createElement("div")));
void resumeSession();
