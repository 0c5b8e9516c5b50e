-- Series for the diagnostics, from a generator simple enough to repeat in any language.
local series = {}

-- Park and Miller's minimal standard, and Box and Muller's transform.
function series.normals(seed)
  local state = seed
  local function uniform()
    state = state * 48271 % 2147483647
    return state / 2147483647
  end
  return function() return math.sqrt(-2 * math.log(uniform())) * math.cos(2 * math.pi * uniform()) end
end

-- AR(1) chains of unit variance, one after another; `shape(x, chain)` turns each value into a draw.
function series.autoregressive(seed, chains, length, memory, shape)
  local normal, draws = series.normals(seed), {}
  for chain = 1, chains do
    local x = normal()
    for _ = 1, length do
      x = memory * x + math.sqrt(1 - memory ^ 2) * normal()
      draws[#draws + 1] = shape and shape(x, chain) or x
    end
  end
  return draws
end

return series
