std = "lua54"
max_line_length = 120
files["tests"] = { std = "+busted" }
files["lua/stubs"] = { unused_args = false, ignore = { "241" } }
