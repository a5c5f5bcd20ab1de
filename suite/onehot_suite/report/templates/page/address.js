// All that is on screen is in the address, and the page is drawn from the address alone.

const addressNow = () => new URLSearchParams(location.hash.slice(1));

// The address with some values changed. An empty one is taken out, and a list is repeated.
function addressWith(changes, address = addressNow()) {
  for (const [name, values] of Object.entries(changes)) {
    address.delete(name);
    for (const value of [values].flat().filter(Boolean)) address.append(name, value);
  }
  return `#${address}`;
}

function go(hash, { replace = false } = {}) {
  if (hash !== location.hash) history[replace ? "replaceState" : "pushState"](null, "", hash);
  draw();
}
