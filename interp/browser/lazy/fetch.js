// A request from the page, for `request` with destination "browser".

/** @param {string} method @param {string} url @param {Record<string, string> | null} headers @param {string | null} body */
async function send(method, url, headers, body) {
  try {
    const response = await fetch(url, { method, headers: headers ?? {}, body });
    const { status, statusText } = response;
    return { status, statusText, url: response.url, headers: Object.fromEntries(response.headers), text: await response.text() };
  } catch (error) {
    return { failure: error instanceof Error ? error.message : String(error) };
  }
}
