-- The names that users type.

local vela = {}

for _, area in ipairs { "table", "data", "model", "population", "infer", "cosmology", "dust", "ladder", "plot", "store", "batch",
  "compare", "checking", "help" } do
  if package.searchpath("vela." .. area, package.path) then
    for name, value in pairs(require("vela." .. area)) do
      if type(value) == "table" and vela[name] then
        for key, member in pairs(value) do vela[name][key] = member end
      else
        vela[name] = value
      end
    end
  end
end

return vela
