// Firefox lets an isolated world read no typed array that the browser made, but it lets it read a Blob of one.

/** Gives bytes as a text with one character for each. @param {BlobPart} bytes @returns {Promise<string>} */
export function bytesAsText(bytes) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsBinaryString(new Blob([bytes]));
  });
}
