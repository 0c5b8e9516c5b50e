-- Inference: gives models their `optimize` and `sample`.

require "vela.infer.optimize"
require "vela.infer.sample"

return {}
