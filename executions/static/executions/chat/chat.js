// Starts the chat, as a whole page or in the frame that widget.js puts on a site.
import { Composer, isComposing } from "./composer.js";
import { Conversation } from "./conversation.js";
import { byId } from "./dom.js";
import { MessageList } from "./messages.js";
import { Screen } from "./screen.js";
import { browserStore, onChangeElsewhere } from "./storage.js";
import { digestOf, userOf, Visitor } from "./visitor.js";

const settings = JSON.parse(byId("settings").textContent);
const isWidget = parent !== window && new URLSearchParams(location.search).has("widget");
let site = { isOpen: !isWidget }; // as widget.js last told it
let conversation;
let supersededIdentity; // this page's, once another tab has signed out or signed someone else in
let lastSeen; // the id of a reply

const composer = new Composer(settings.message_chars, { onSend: (text) => send({ text }), onChange: show });
const list = new MessageList({
  choose(message, choice) {
    send({ text: choice.label, choice: choice.value, in_reply_to: message.question_id || undefined });
    composer.focus(); // the button has gone dead
  },
  rate: (message, helpful) => conversation.rate(message, helpful),
  edit(message) {
    conversation.transcript.remove(message.key);
    composer.text = `${message.text}\n${composer.text}`.trim();
    composer.focus();
    show();
  },
});
const screen = new Screen(settings, list);

const isWatched = () => site.isOpen && !document.hidden;

// Any origin will do: only allowed ones can frame this page, and they are told nothing that was said.
const tellSite = (news) => isWidget && parent.postMessage(news, "*");

function send(fields) {
  conversation.send(fields);
  screen.scrollToTheEnd();
}

function show() {
  const { lastReply, messages } = conversation.transcript;
  screen.show(conversation, { siteLanguage: site.language, problem: composer.isTooLong ? "too_long" : conversation.problem });
  if (!conversation.hasHistory) return;
  if (lastReply && isWatched()) browserStore.set("seen", (lastSeen = lastReply.id));
  const hasUnread = Boolean(lastReply) && ![lastSeen, browserStore.get("seen")].includes(lastReply.id);
  if (hasUnread) document.title = `● ${document.title}`;
  tellSite({ type: "state", hasUnread, hasBegun: messages.length > 0 });
}

/** Nothing of the conversation before stays on the page. */
function begin() {
  conversation?.end();
  conversation = new Conversation(new Visitor(site.identity), { onChange: show, isWatched });
  composer.text = "";
  show();
  conversation.catchUp();
}

function hearSite(told) {
  const isSuperseded = Boolean(told.identity) && told.identity === supersededIdentity;
  const isNews = !isSuperseded && told.identity !== undefined && told.identity !== site.identity;
  site = { ...told, identity: isSuperseded ? "" : told.identity };
  if (isNews) browserStore.set("user", digestOf(userOf(site.identity)));
  if (!conversation || conversation.visitor.user !== userOf(site.identity)) begin();
  else {
    const isRenewed = site.identity && site.identity !== conversation.visitor.identity;
    if (isRenewed) conversation.visitor.renew(site.identity);
    if (isRenewed || site.isOpen) conversation.catchUp();
    show();
  }
  if (told.wantsFocus) composer.focus();
}

function followOtherTabs() {
  if (!conversation) return;
  const [mine, latest] = [digestOf(conversation.visitor.user), browserStore.get("user")];
  if (site.identity && (latest ?? mine) !== mine) {
    [supersededIdentity, site.identity] = [site.identity, ""];
    begin();
  } else if (!conversation.visitor.followOtherTabs()) begin();
}

onChangeElsewhere("visitor", followOtherTabs);
onChangeElsewhere("user", followOtherTabs);
onChangeElsewhere("activity", () => conversation?.catchUp());
addEventListener("online", () => conversation?.catchUp());
document.addEventListener("visibilitychange", () => isWatched() && conversation?.catchUp());
// A page that the back button restores has missed what other tabs did.
addEventListener("pageshow", ({ persisted }) => persisted && followOtherTabs());

byId("restart").onclick = () => byId("restarting").showModal();
byId("confirm-restart").onclick = () => {
  byId("restarting").close();
  browserStore.set("visitor", null);
  begin();
  composer.focus();
};

if (isWidget) {
  byId("close").hidden = false;
  byId("close").onclick = () => tellSite({ type: "close" });
  addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !isComposing(event) && !byId("restarting").open) tellSite({ type: "close" });
  });
  addEventListener("message", ({ source, data }) => source === parent && data?.type === "skillengine:site" && hearSite(data));
  tellSite({ type: "ready" });
} else {
  begin();
  if (parent === window) composer.focus();
}
