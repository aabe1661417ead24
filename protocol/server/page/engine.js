// The text protocol, over a WebSocket that reopens when it is next needed.

/**
 * @typedef {object} Question
 * @property {string} last How the answer's last line starts.
 * @property {(line: string) => void} onLine
 * @property {(line: string) => void} resolve
 * @property {(error: Error) => void} reject
 */

/**
 * @param {string} path
 * @returns {URL} With the token, if the page's own address has one.
 */
export function serverUrl(path) {
  const url = new URL(path, location.href);
  const token = /[#?&]token=([^&]*)/.exec(location.hash + "&" + location.search);
  if (token) url.searchParams.set("token", decodeURIComponent(token[1]));
  return url;
}

/**
 * @param {string} path
 * @param {Blob | string} body
 * @returns {Promise<any[]>} The answer's JSON lines.
 */
export async function postForLines(path, body) {
  const response = await fetch(serverUrl(path), { method: "POST", body });
  const lines = (await response.text()).trim().split("\n").map((line) => JSON.parse(line));
  if (!response.ok) throw new Error(lines[0].error);
  return lines;
}

// The engine's word that a position or a move is bad.
export class Refusal extends Error {}

export class Engine {
  constructor() {
    /** @type {WebSocket | undefined} */
    this.socket = undefined;
    /** @type {Question[]} */
    this.questions = [];
  }

  /**
   * @param {string[]} commands Each is kept to one line.
   * @param {string} last
   * @param {(line: string) => void} onLine Gets the lines before the last.
   * @returns {Promise<string>} The last line.
   */
  ask(commands, last, onLine = () => {}) {
    const socket = this.socket ?? this.connect();
    const text = commands.map((command) => command.replace(/\s+/g, " ")).join("\n");
    if (socket.readyState === WebSocket.CONNECTING) {
      socket.addEventListener("open", () => socket.send(text));
    } else {
      socket.send(text);
    }
    return new Promise((resolve, reject) => this.questions.push({ last, onLine, resolve, reject }));
  }

  /**
   * @param {string[]} setup The commands to send first.
   * @param {string} question
   * @param {string[]} notes Gets what the engine says besides.
   * @returns {Promise<any>} The response, which is JSON.
   */
  async query(setup, question, notes = []) {
    const response = await this.ask([...setup, `query ${question}`], "response", (line) => {
      notes.push(line.slice("info string ".length));
    });
    if (response === "response none") throw new Refusal(notes[0]);
    return JSON.parse(response.slice("response ".length));
  }

  stop() {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send("stop");
    else this.socket?.addEventListener("open", () => this.stop());
  }

  /** @returns {WebSocket} */
  connect() {
    const socket = new WebSocket(serverUrl("ws").href.replace(/^http/, "ws"));
    let reason = "The server cannot be reached. If it has a token, add #token=TOKEN to the address.";
    socket.onmessage = ({ data }) => {
      const [question] = this.questions;
      if (data.startsWith("info string refused")) reason = data.slice("info string ".length);
      if (question && data.startsWith(question.last)) this.questions.shift()?.resolve(data);
      else question?.onLine(data);
    };
    socket.onclose = () => {
      this.socket = undefined;
      for (const question of this.questions.splice(0)) question.reject(new Error(reason));
    };
    this.socket = socket;
    return socket;
  }
}
