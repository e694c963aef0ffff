// Sends a file to the server, which keeps a copy in the lab's folder unless the same file is already there.

import { element } from "../core/dom.js";
import { complain } from "../core/toast.js";

/**
 * Opens the browser's file picker, and uploads the chosen file.
 * @param {(name: string) => void} onUploaded  Receives the file's name in the folder.
 */
export function chooseFile(onUploaded) {
  const input = element("input", { type: "file" });
  input.onchange = () => input.files?.[0] && upload(input.files[0]).then(onUploaded, complain);
  input.click();
}

/**
 * @param {File} file
 * @returns {Promise<string>} The file's name in the folder.
 */
export async function upload(file) {
  const response = await fetch(`/drop?name=${encodeURIComponent(file.name)}`, { method: "POST", body: file });
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()).name;
}
