function primes(limit) {
  var composite = [], found = [];
  for (var i = 2; i < limit; i++) {
    if (composite[i]) continue;
    found.push(i);
    for (var j = i * i; j < limit; j += i) composite[j] = true;
  }
  return found;
}

function tree(depth) { return depth ? {left: tree(depth - 1), right: tree(depth - 1)} : {}; }
function size(node) { return node.left ? 1 + size(node.left) + size(node.right) : 1; }

function round() {
  var counts = {};
  primes(5000).map(function (p) { return p.toString(7).replace(/[0-3]+/g, "x"); })
    .forEach(function (word) { counts[word] = (counts[word] || 0) + 1; });
  var top = Object.keys(counts).sort(function (a, b) { return counts[b] - counts[a] || (a < b ? -1 : 1); });
  return JSON.stringify({top: top.slice(0, 5), nodes: size(JSON.parse(JSON.stringify(tree(8))))});
}

var result;
for (var rounds = Number(arguments[0]); rounds > 0; rounds--) result = round();
print(result);
print(new java.util.TreeSet(java.util.Arrays.asList("b", "a")));
try { null.x; } catch (e) { print(e); }
