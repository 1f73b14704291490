// The messages in their order: those that the server has numbered, and the customer's that it has not yet.
// One of the latter has a `delivery`: "unsent", "accepted" or "refused".

export class Transcript {
  messages = [];

  get unsent() {
    return this.messages.filter((message) => message.delivery === "unsent");
  }

  get language() {
    return this.messages.findLast((message) => message.from === "bot" && message.language)?.language;
  }

  get lastReply() {
    return this.messages.findLast((message) => message.from !== "customer");
  }

  /** The message whose buttons work: nobody has answered it, and nothing else was asked since. */
  get openQuestion() {
    const last = this.messages.findLast(
      (message) => message.delivery !== "refused" && (message.from !== "bot" || message.question_id || message.choices.length),
    );
    return last?.from === "bot" ? last : null;
  }

  /** `body` is what the server is to be sent. */
  addTyped(body) {
    this.messages.push({ key: body.message_id, from: "customer", text: body.text, delivery: "unsent", body });
  }

  /** The customer's own comes back with its secrets masked, and replaces what was typed. */
  addReceived(received, { isHistory }) {
    const message = { ...received, key: received.message_id ?? received.id };
    this.remove(message.key);
    const isLater = (other) => other.number > message.number;
    const isAfterIt = ({ delivery }) => delivery === "unsent" || (delivery && (isHistory || message.from === "customer"));
    const lastEarlier = this.messages.findLastIndex((other) => other.number < message.number);
    const place = this.messages.findIndex((other, index) => index > lastEarlier && (isLater(other) || isAfterIt(other)));
    this.messages.splice(place < 0 ? this.messages.length : place, 0, message);
  }

  remove(key) {
    this.messages = this.messages.filter((message) => message.key !== key);
  }

  keepOnlyUnsent() {
    this.messages = this.unsent;
  }
}
