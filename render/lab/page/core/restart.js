// If the lab is restarted on the same port, this tab offers its unsaved edits to the new server.

/** @import { Table } from "./types.js" */

import { ask, Disconnected } from "./connection.js";
import { openDialog } from "./dialog.js";
import { element } from "./dom.js";
import { state } from "./state.js";
import { complain, say } from "./toast.js";

/**
 * What a server last said about the open preset.
 * @typedef {object} Known
 * @property {string} lab  The server's id.
 * @property {string} folder
 * @property {string} name
 * @property {Table} clean  The table as it was last saved.
 * @property {Table} table
 */

/**
 * Merges the edits that an earlier server had confirmed into the new server's preset. Rejects if the connection drops.
 * @param {Known} known
 * @returns {Promise<boolean>} Whether that preset is now open, with the edits.
 */
export async function restore({ folder, name, clean, table }) {
  const merge = async () => {
    await ask("restore", { base: clean, table });
    say("The lab was restarted. Your edits are restored");
  };
  if (folder === state.folder && name === state.preset?.name) {
    try {
      await merge();
      return true;
    } catch (error) {
      if (error instanceof Disconnected) throw error;
      complain(`The lab was restarted, and your edits could not be restored: ${/** @type {Error} */ (error).message}`);
      return false;
    }
  }
  const question = `This tab has unsaved edits to ${name}, in ${folder}. They are discarded if you cancel.`;
  return openDialog("The lab was restarted without your preset", [element("p", {}, question)], {
    "Open it with my edits": async () => {
      await ask("open", { name });
      await merge();
    },
  });
}
