# Runs a solver's program in Julia. bridge.py describes the exchange.
module Server

using SparseArrays

const ARRAYS = Dict("float64" => Float64, "int32" => Int32)

processor_time() = ccall(:clock, Clong, ()) / 1e6

function pose(fields)
    n, p, X = fields[:n_samples], fields[:n_features], fields[:X]
    X = if haskey(fields, :indptr)
        SparseMatrixCSC(n, p, fields[:indptr] .+ 1, fields[:indices] .+ 1, X)
    else
        reshape(X, n, p)
    end
    merge(NamedTuple(fields), (; X, fit_intercept = fields[:fit_intercept] == 1))
end

checksum(fields) = sum(sum(reinterpret(UInt64, v)) for v in values(fields) if v isa Vector{Float64})

function answer(solve, fields, stop_val, replies)
    before, problem = checksum(fields), pose(fields)
    cpu = processor_time()
    wall = @elapsed coefs, intercepts = solve(problem, stop_val)
    cpu = processor_time() - cpu
    checksum(fields) == before || error("solve overwrites its problem; work on a copy")
    numbers = Float64[vec(collect(coefs)); intercepts]
    write(replies, "solved $wall $cpu $(length(numbers))\n", numbers)
end

function serve(solve, replies)
    println(replies, "ready")
    fields = Dict{Symbol,Any}()
    while (flush(replies); !eof(stdin))
        name, kind, value = split(readline(stdin), ' '; limit = 3)
        if kind == "number"
            value = something(tryparse(Int, value), parse(Float64, value))
        elseif kind != "text"
            value = read!(stdin, Vector{ARRAYS[kind]}(undef, parse(Int, value)))
        end
        if name == "new"
            empty!(fields)
            GC.gc()
        elseif name == "stop_val"
            answer(solve, fields, value, replies)
        else
            fields[Symbol(name)] = value
        end
    end
end

end

let replies = fdio(3)
    try
        include(ARGS[1])
        @eval Server.serve(solve, $replies)
    catch exception
        showerror(stderr, exception, catch_backtrace())
        println(replies, "error ", join(split(sprint(showerror, exception)), ' '))
        flush(replies)
    end
end
