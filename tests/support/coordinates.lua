-- The sampler's coordinates of the point at which a model's parameters have these values.
return function(model, values)
  return model.space:inverse():elements(model.joint:input(model.joint:complete(values)))
end
