#!/usr/bin/env bash
# Serves SmolLM2-Instruct from a real Ollama on loopback, and prints the settings that point Mohalla at it.
#
#   eval "$(scripts/local-model.sh 135m)"     # or 360m, 1.7b
#   kill "$OLLAMA_PID"                        # when you are done
#
# The weights come from Hugging Face and are converted here, so Ollama's own library need not be reachable.
set -euo pipefail

size=${1:-135m}
port=${MODEL_PORT:-18200}
root=$(cd "$(dirname "$0")/.." && pwd)
store=${MODEL_CACHE:-$root/.cache/local-model}
python=$root/.venv/bin/python
address=http://127.0.0.1:$port

fail() { echo "local-model: $*" >&2; exit 1; }
note() { echo "local-model: $*" >&2; }
answers() { curl --silent --fail --max-time 2 --noproxy '*' --output /dev/null "$address/api/version"; }

case $size in
    135m) weights=SmolLM2-135M-Instruct precision=q8_0 ;;
    360m) weights=SmolLM2-360M-Instruct precision=q8_0 ;;
    1.7b) weights=SmolLM2-1.7B-Instruct precision=q4_K_M ;;
    *) fail "\"$size\" is not a size. Choose 135m, 360m or 1.7b." ;;
esac
model=smollm2:$size-$precision
[ -x "$python" ] || fail "there is no .venv yet. Run: make setup"
mkdir -p "$store"

find_ollama() {
    ollama=$(command -v ollama || echo "$store/ollama/bin/ollama")
    [ -x "$ollama" ] && return
    command -v micromamba >/dev/null || fail "install Ollama, or micromamba so that this script can fetch it."
    note "fetching Ollama from conda-forge"
    micromamba create --quiet --yes --prefix "$store/ollama" --channel conda-forge 'ollama=0.24.*=cpu*' >&2
}

serve() {
    if answers; then
        kill -0 "$(cat "$store/pid-$port" 2>/dev/null)" 2>/dev/null && return
        fail "something else answers on port $port. Set MODEL_PORT to a free one."
    fi
    HOME=$store nohup "$ollama" serve </dev/null >"$store/server.log" 2>&1 &
    echo $! >"$store/pid-$port"
    for _ in $(seq 300); do
        answers && return
        sleep 0.2
    done
    fail "Ollama did not start. See $store/server.log"
}

convert() {
    local source=$store/source
    note "downloading $weights"
    "$python" -c '
import sys
from huggingface_hub import snapshot_download
snapshot_download(sys.argv[1], local_dir=sys.argv[2], allow_patterns=["model.safetensors", "*config.json", "*token*.json"])
' "HuggingFaceTB/$weights" "$source" >&2
    # Ollama cannot read the chat format from these files, so it is spelt out: ChatML.
    printf '%s\n' 'FROM .' \
        'TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}' '{{ .Content }}<|im_end|>' \
        '{{ end }}<|im_start|>assistant' '"""' \
        'PARAMETER stop "<|im_start|>"' 'PARAMETER stop "<|im_end|>"' >"$source/Modelfile"
    note "converting it to $precision"
    (cd "$source" && "$ollama" create "$model" --quantize "$precision") >"$store/convert.log" 2>&1 ||
        fail "the conversion failed. See $store/convert.log"
    rm -r "$source"
    # The conversion keeps its full-size intermediates, which are several gigabytes for 1.7b.
    for blob in "$OLLAMA_MODELS"/blobs/sha256-*; do
        grep --recursive --quiet "${blob##*-}" "$OLLAMA_MODELS/manifests" || rm "$blob"
    done
}

export OLLAMA_HOST=127.0.0.1:$port OLLAMA_MODELS=$store/models OLLAMA_NO_CLOUD=1
export HF_HUB_DISABLE_TELEMETRY=1 HF_HUB_DISABLE_PROGRESS_BARS=1
find_ollama
serve
"$ollama" show "$model" >/dev/null 2>&1 || convert
gguf=$("$ollama" show --modelfile "$model" | awk '/^FROM / { print substr($0, 6) }')

printf 'export OLLAMA_BASE_URL=%q OLLAMA_MODEL=%q OLLAMA_PID=%q EMBEDDED_MODEL=%q\n' \
    "$address" "$model" "$(cat "$store/pid-$port")" "$gguf"
