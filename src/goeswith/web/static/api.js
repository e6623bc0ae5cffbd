// Calls to the server. Paths are relative, so the app also works under a proxy's prefix.

export function queryString(values) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(values)) {
    for (const each of [value].flat()) if (each || each === 0) query.append(name, each);
  }
  return query.size ? `?${query}` : "";
}

export const url = (path, values = {}) => `api/${path}${queryString(values)}`;

export async function call(path, values, options) {
  const response = await fetch(url(path, values), options).catch(() => {
    throw new Error("The server does not answer. Is it still running?");
  });
  if (!response.ok) {
    const { detail } = await response.json().catch(() => ({ detail: response.statusText }));
    throw Object.assign(new Error(detail), { status: response.status });
  }
  if (response.status === 204) return null;
  return response.headers.get("content-type").includes("json") ? response.json() : response.blob();
}

export const send = (method, path, body) =>
  call(path, {}, { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

export const ask = (path, values, photo) =>
  photo ? call(`${path}/photo`, values, { method: "POST", body: photo }) : call(path, values);

export const signIn = (token) =>
  call("session", {}, { method: "POST", headers: { Authorization: `Bearer ${token}` } });
