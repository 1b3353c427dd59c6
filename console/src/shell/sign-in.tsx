import { Field, Form } from "../ui/form.tsx";
import { Problem } from "../ui/states.tsx";
import { Brand } from "./brand.tsx";
import { signIn, startFailure, user } from "./session.ts";

export function SignIn() {
  return (
    <main class="sign-in">
      <Brand />
      <div class="card">
        <h1>{user.value ? "Your session has ended" : "Sign in"}</h1>
        {startFailure.value && <Problem error={startFailure.value} />}
        <Form action="Sign in" onSubmit={({ user, password }) => signIn({ user, password })}>
          <Field label="User">
            <input name="user" autocomplete="username" defaultValue={user.value ?? ""} required autofocus />
          </Field>
          <Field label="Password">
            <input name="password" type="password" autocomplete="current-password" required />
          </Field>
        </Form>
      </div>
      <p class="muted">
        No password at hand? <code>coppice serve</code> prints a link that signs you in.
      </p>
    </main>
  );
}
