// Downloads, pictures and the clipboard.

{
  /** @param {Blob} blob */
  const picture = async (blob) => {
    const image = new Image();
    image.src = URL.createObjectURL(blob);
    await image.decode().finally(() => URL.revokeObjectURL(image.src));
    return image;
  };

  /**
   * @param {HTMLImageElement} image
   * @param {number} scale
   * @param {string} background
   */
  const painted = (image, scale, background) => {
    const canvas = document.createElement("canvas");
    [canvas.width, canvas.height] = [image.width * scale, image.height * scale];
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.fillStyle = background;
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.drawImage(image, 0, 0, canvas.width, canvas.height);
    return canvas;
  };

  /**
   * @param {string} svg
   * @returns {Promise<Blob>}
   */
  const png = async (svg) => {
    const canvas = painted(await picture(new Blob([svg], { type: "image/svg+xml" })), 2, "white");
    return new Promise((resolve, reject) =>
      canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error("no PNG")))),
    );
  };

  /**
   * @param {string} type
   * @param {string} text
   */
  const typed = (type, text) => ({ [type]: new Blob([text], { type }) });

  window.saveFile = (name, content) => {
    const link = document.createElement("a");
    link.download = name;
    link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  };

  window.svgToPng = async (svg) => new Uint8Array(await (await png(svg)).arrayBuffer());

  window.copyChart = (svg, asPng) => {
    const vector = {
      ...typed("text/plain", svg),
      ...(ClipboardItem.supports?.("image/svg+xml") && typed("image/svg+xml", svg)),
    };
    return navigator.clipboard.write([new ClipboardItem(asPng ? { "image/png": png(svg) } : vector)]);
  };

  window.copyTable = (text, html) =>
    navigator.clipboard.write([new ClipboardItem({ ...typed("text/plain", text), ...typed("text/html", html) })]);

  window.readLogo = async (file) => {
    const image = await picture(file);
    return painted(image, Math.min(1, 480 / image.width, 200 / image.height), "transparent")
      .toDataURL()
      .split(",")[1];
  };

  window.logoPicture = async (base64) => {
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    const image = await picture(new Blob([bytes], { type: "image/png" }));
    return { png: bytes, aspect: image.width / image.height };
  };
}
