// A real OpenID provider on loopback. Its login page takes any name with any password.
import { createServer } from "node:http";
import Provider from "oidc-provider";

const server = createServer().listen(0, "127.0.0.1", () => {
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const provider = new Provider(issuer, {
    clients: [{ client_id: "engine", client_secret: "hush", redirect_uris: process.argv.slice(2) }],
    claims: { email: ["email", "email_verified"], profile: ["preferred_username"] },
    pkce: { required: () => true },
    findAccount: (_, sub) => ({
      accountId: sub,
      claims: () => ({ sub, preferred_username: sub, email: `${sub}@example.com`, email_verified: true }),
    }),
  });
  provider.use(async (context, next) => {
    await next();
    // Its pages would load a font from the internet.
    if (typeof context.body === "string") context.body = context.body.replace(/@import url\(.*?\);/, "");
  });
  server.on("request", provider.callback());
  console.log(issuer);
});
