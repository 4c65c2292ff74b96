/** The page that asks for a token. */
import { Fault } from "../ui/states.js";
import { refusal, signIn } from "./session.js";

export function SignIn() {
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    signIn(String(new FormData(event.target as HTMLFormElement).get("token")));
  };
  return (
    <main class="sign-in">
      <form class="card" onSubmit={submit}>
        <img src="icon.svg" alt="" width="40" height="40" />
        <h1>ecsd inspector</h1>
        <label class="field">
          Token
          <input name="token" type="password" autocomplete="off" required autofocus />
        </label>
        <Fault error={refusal.value} />
        <button type="submit" class="primary">
          Sign in
        </button>
        <p class="muted">For an hour of looking without touching, make one with</p>
        <code class="command">ecsctl token reader '*'</code>
        <p class="muted">It stays in this tab, until you sign out or close it.</p>
      </form>
      <a class="muted" href="notices.txt">
        Licences
      </a>
    </main>
  );
}
