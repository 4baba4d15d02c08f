"""Writes a GGUF file of random weights in the architecture of the default embedded model, Gemma 4 E2B."""

import gguf
import numpy as np

WIDTH, HEAD, PER_LAYER, WINDOW = 64, 32, 16, 512
SLIDES = [True, False, True, False]
"""Whether each layer sees only the window. The last two read the attention cache of the first two."""
TEMPLATE = "{% for m in messages %}<{{ m.role }}>{{ m.content }}\n{% endfor %}<model>"


def write_tiny_gemma(path):
    """Each byte of a prompt is one token."""
    writer = gguf.GGUFWriter(path, "gemma4")
    sizes = {"block_count": len(SLIDES), "context_length": 8192, "embedding_length": WIDTH}
    sizes |= {"feed_forward_length": WIDTH, "embedding_length_per_layer_input": PER_LAYER}
    sizes |= {f"attention.{part}_length{kind}": HEAD for part in ("key", "value") for kind in ("", "_swa")}
    sizes |= {"attention.head_count": 2, "attention.head_count_kv": 1, "attention.shared_kv_layers": 2}
    sizes |= {"attention.sliding_window": WINDOW, "rope.dimension_count": HEAD, "rope.dimension_count_swa": HEAD}
    for name, size in sizes.items():
        writer.add_uint32(f"gemma4.{name}", size)
    writer.add_array("gemma4.attention.sliding_window_pattern", SLIDES)
    writer.add_layer_norm_rms_eps(1e-6)

    tokens, kind = ["<unk>", "<bos>", "<eos>", *(f"<0x{byte:02X}>" for byte in range(256))], gguf.TokenType
    writer.add_tokenizer_model("llama")
    writer.add_token_list(tokens)
    writer.add_token_types([kind.UNKNOWN, kind.CONTROL, kind.CONTROL, *[kind.BYTE] * 256])
    writer.add_add_space_prefix(False)
    writer.add_chat_template(TEMPLATE)

    luck = np.random.default_rng(1)
    for name, shape in _shapes(len(tokens)).items():
        values = np.ones(shape) if len(shape) == 1 else luck.normal(0, shape[1] ** -0.5, shape)
        # Gentle attention spreads over the whole window, so that a hole anywhere in it shows.
        writer.add_tensor(f"{name}.weight", (values * (0.2 if "attn_q_norm" in name else 1)).astype(np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path


def _shapes(tokens):
    all_layers = PER_LAYER * len(SLIDES)
    norms = ("attn_norm", "post_attention_norm", "ffn_norm", "post_ffw_norm", "post_norm")
    layer = dict.fromkeys(norms, (WIDTH,)) | dict.fromkeys(("attn_q_norm", "attn_k_norm"), (HEAD,))
    layer |= dict.fromkeys(("attn_q", "attn_output", "ffn_gate", "ffn_up", "ffn_down"), (WIDTH, WIDTH))
    layer |= dict.fromkeys(("attn_k", "attn_v"), (HEAD, WIDTH))
    layer |= {"inp_gate": (PER_LAYER, WIDTH), "proj": (WIDTH, PER_LAYER)}
    return {
        "token_embd": (tokens, WIDTH),
        "output_norm": (WIDTH,),
        "rope_freqs": (HEAD // 2,),
        "per_layer_token_embd": (tokens, all_layers),
        "per_layer_model_proj": (all_layers, WIDTH),
        "per_layer_proj_norm": (PER_LAYER,),
        **{f"blk.{index}.{name}": shape for index in range(len(SLIDES)) for name, shape in layer.items()},
    }
