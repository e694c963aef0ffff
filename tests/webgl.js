async ({ passes, width, height, steps, version }) => {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const gl = canvas.getContext(version == 2 ? "webgl2" : "webgl", { antialias: false, premultipliedAlpha: false });
  for (const name of ["EXT_color_buffer_float", "OES_texture_float_linear", "OES_standard_derivatives"]) gl.getExtension(name);
  gl.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, gl.NONE);

  const HEAD = `#version 300 es
    precision highp float; precision highp int;
    #define HW_PERFORMANCE 1
    uniform vec3 iResolution, iChannelResolution[4]; uniform int iFrame; uniform vec4 iMouse, iDate;
    uniform float iTime, iTimeDelta, iFrameRate, iSampleRate, iChannelTime[4];
    uniform sampler2D iChannel0, iChannel1, iChannel2, iChannel3;
    out vec4 site_color;
    void mainImage(out vec4 c, in vec2 f);
    void main() { vec4 color = vec4(1e20); mainImage(color, gl_FragCoord.xy); site_color = color; }
  `;
  const link = (code) => {
    const [head, into, from] = code.startsWith("#version") ? ["#version 300 es\n", "in", "out"] : ["", "attribute", "varying"];
    const vertex = `${head}${into} vec2 p; ${from} vec2 vUv; void main() { vUv = p * .5 + .5; gl_Position = vec4(p, 0, 1); }`;
    const program = gl.createProgram();
    for (const [stage, text] of [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, code]]) {
      const shader = gl.createShader(stage);
      gl.shaderSource(shader, text);
      gl.compileShader(shader);
      if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader));
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
    return program;
  };
  const newTexture = () => { const texture = gl.createTexture(); gl.bindTexture(gl.TEXTURE_2D, texture); return texture; };
  const newTarget = () => {
    const texture = newTexture(), framebuffer = gl.createFramebuffer();
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, width, height, 0, gl.RGBA, gl.FLOAT, null);
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    return { texture, framebuffer, size: [width, height, 1] };
  };

  const buffers = {};
  for (const pass of passes) {
    pass.program = link(pass.plain ? pass.code : HEAD + pass.code);
    if (pass.name) buffers[pass.name] = [newTarget(), newTarget()];
    for (const channel of Object.values(pass.channels ?? {}).filter((channel) => channel.url)) {
      const image = Object.assign(new Image(), { src: channel.url });
      await image.decode();
      Object.assign(channel, { texture: newTexture(), size: [image.width, image.height, 1] });
      gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, channel.flip);
      gl.texImage2D(gl.TEXTURE_2D, 0, channel.srgb ? gl.SRGB8_ALPHA8 : gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image);
    }
  }
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-1, -1, 3, -1, -1, 3]), gl.STATIC_DRAW);
  gl.enableVertexAttribArray(0);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);

  const SETTERS = {
    [gl.FLOAT]: "1f", [gl.FLOAT_VEC2]: "2f", [gl.FLOAT_VEC3]: "3f", [gl.FLOAT_VEC4]: "4f", [gl.INT_VEC2]: "2i",
    [gl.INT]: "1i", [gl.BOOL]: "1i", [gl.SAMPLER_2D]: "1i", [gl.UNSIGNED_INT]: "1ui",
  };
  for (const step of steps) for (const pass of passes) {
    const uniforms = { iResolution: [width, height, 1], iChannelResolution: Array(12).fill(0), ...step };
    for (let unit = 0; unit < 4; unit++) {
      const channel = pass.channels?.[unit], source = channel?.buffer ? buffers[channel.buffer][0] : channel;
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(gl.TEXTURE_2D, source?.texture ?? null);
      uniforms[`iChannel${unit}`] = unit;
      if (!channel) continue;
      uniforms.iChannelResolution.splice(3 * unit, 3, ...source.size);
      const near = channel.filter == "nearest" ? gl.NEAREST : gl.LINEAR;
      if (channel.filter == "mipmap") gl.generateMipmap(gl.TEXTURE_2D);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, near);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, channel.filter == "mipmap" ? gl.LINEAR_MIPMAP_LINEAR : near);
      for (const side of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T])
        gl.texParameteri(gl.TEXTURE_2D, side, channel.wrap == "repeat" ? gl.REPEAT : gl.CLAMP_TO_EDGE);
    }
    gl.useProgram(pass.program);
    for (let index = 0; index < gl.getProgramParameter(pass.program, gl.ACTIVE_UNIFORMS); index++) {
      const { name, type } = gl.getActiveUniform(pass.program, index), value = uniforms[name.replace("[0]", "")];
      const place = gl.getUniformLocation(pass.program, name);
      if (value === undefined) continue;
      if (type == gl.FLOAT_MAT2) gl.uniformMatrix2fv(place, false, value);
      else gl[`uniform${SETTERS[type]}v`](place, [value].flat());
    }
    gl.bindFramebuffer(gl.FRAMEBUFFER, pass.name ? buffers[pass.name][1].framebuffer : null);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    buffers[pass.name]?.reverse();
  }

  const pixels = new Uint8Array(width * height * 4);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  if (gl.getError()) throw new Error("WebGL reported an error");
  gl.getExtension("WEBGL_lose_context").loseContext();
  return btoa(Array.from(pixels, (byte) => String.fromCharCode(byte)).join(""));
}
