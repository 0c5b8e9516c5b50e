local limits = require "vela.sn.data.limits"
local list = require "vela.base.list"
local populations = require "support.populations"
local support = require "support"
local vela = require "vela"

local function polynomial(terms, z) return list.sum(terms, function(term, k) return term * z ^ (k - 1) end) end

local function flow(data, options)
  return vela.likelihood.hubble_flow(list.merged({ data = data, H0 = 70,
    population = vela.population("p", populations.young) }, options))
end

describe("the magnitude limits of Pantheon+", function()
  require("support.tables").quietly()

  support.with_data("are Union3's guesses for the same surveys, in the same bands", function()
    local union3 = vela.data.union3()
    local guesses, compared = union3.meta.nature.limits, 0
    local places = list.positions(guesses.surveys)
    for _, survey in ipairs(limits.SURVEYS) do
      local name = ({ CANDELS = "MCT", HST = "SuzukiRubin", LOWZ = "CalanTololo" })[survey.name] or survey.name
      if places[name] then
        assert.same({ guesses.depth[places[name]], guesses.softness[places[name]] }, { survey.depth, survey.softness })
        local own = union3:where(function(sn) return sn.survey == name end)
        for field, values in pairs { offset = own.limit_offset, colour = own.limit_colour } do
          local misses = own.z:map(function(z) return polynomial(survey.band[field], z) end) - values
          support.near(0, misses:map(math.abs):quantile(0.5), 0.1, name .. " " .. field)
        end
        compared = compared + 1
      end
    end
    assert.equal(#limits.SURVEYS - 2, compared)
  end)

  support.with_data("are fitted by the Hubble flow, each supernova under that of its deepest survey", function()
    local sne = vela.data.pantheon_plus():supernovae():where(function(sn) return sn.z > 0.015 end)
    sne = sne:take(list.spaced(#sne, 80))
    assert.equal("LOSS", limits.deepest("56,57").name)
    local values = {}
    for _, survey in ipairs(limits.SURVEYS) do
      values["depth." .. survey.name], values["softness." .. survey.name] = survey.depth - 0.3, survey.softness + 0.1
    end
    local function stated(value_of) return function(sn) return value_of(limits.deepest(sn.surveys), sn.z) end end
    local by_hand = sne:with { soft = stated(function(survey) return survey.softness + 0.1 end),
      cut = stated(function(survey, z) return survey.depth - 0.3 - polynomial(survey.band.offset, z) end),
      slope = stated(function(survey, z) return polynomial(survey.band.colour, z) end) }
    local expected = populations.pointwise(flow(by_hand,
      { selection = { magnitude = { cut = vela.column "cut", sigma = vela.column "soft", c = vela.column "slope" } } }))
    for i, found in ipairs(populations.pointwise(flow(sne), values)) do support.near(expected[i], found, 1e-9) end

    local near = sne:where(function(sn) return sn.z < 0.15 end)
    assert.equal(2 * #limits.SURVEYS, #vela.model { flow(near) }.parameters)
    assert.equal(0, #vela.model { flow(near, { plain = true }) }.parameters)
    assert.equal(0, #vela.model { flow(near, { selection = { magnitude = false } }) }.parameters)
    support.fails(function() vela.model { flow(near:with { surveys = "7" }) } end, 'survey "7"', "magnitude = false")
  end)
end)
