-- The names that users type, gathered from the areas. An area may also add methods to another's objects.

local vela = {}

for _, area in ipairs { "table", "data", "model", "population", "cosmology", "dust", "ladder", "infer", "compare",
  "checking", "plot", "store", "batch", "help" } do
  for name, value in pairs(require("vela." .. area)) do
    if vela[name] then -- a group, such as `likelihood`, that several areas fill
      for key, member in pairs(value) do vela[name][key] = member end
    else
      vela[name] = value
    end
  end
end

return vela
