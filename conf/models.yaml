# One name for each model, and what its tokens cost. docs/reference/models.md explains the rules.
# A team's copy may hold only what it adds or changes. An edit scores stored sessions afresh.

# Taken off the front of a name, as often as they occur.
prefixes: [
  litellm_proxy/, openrouter/, openai/, azure/, azure_ai/, anthropic/, bedrock/, bedrock_converse/,
  converse/, invoke/, vertex_ai/, gemini/, google/, models/, databricks/, databricks-, deepseek/,
  together_ai/, fireworks_ai/, groq/, hosted_vllm/, ollama/, ollama_chat/, github_copilot/,
  mistral/, xai/,
  anthropic., us.anthropic., eu.anthropic., apac.anthropic., au.anthropic., jp.anthropic.,
  global.anthropic.,
]

# Taken off the end, but only if what is left is listed below.
suffixes: ["-v1:0", "-v1", "[1m]"]

# What clients write where no model answered.
placeholders: ["<synthetic>", unknown, unknown-model, none, "null", undefined, n/a]

# A team's own names for models, listed below or not, such as `fast: claude-haiku-4-5`.
aliases: {}

# Prices are list prices in US dollars for a million tokens: the standard tier of the vendor's own
# API, with a five-minute cache. They were collected in December 2026 from copies, dated 2026, of
# Anthropic's pricing page and of the price tables of LiteLLM and llm-prices. Put your own rates in
# their place. A price that is left out is unknown, as is that of a prompt longer than `up_to`.
models:
  claude-fable-5-1:
    vendor: Anthropic
    open_weights: false
    predecessor: claude-fable-5
    prices: {input: 10, cache_read: 0.25, cache_write: 12.5, output: 50}
  claude-fable-5:
    vendor: Anthropic
    open_weights: false
    prices: {input: 10, cache_read: 1, cache_write: 12.5, output: 50}
  claude-opus-5-5:
    vendor: Anthropic
    open_weights: false
    predecessor: claude-opus-5
    prices: {input: 4, cache_read: 0.2, cache_write: 5, output: 20}
  claude-opus-5:
    vendor: Anthropic
    open_weights: false
    predecessor: claude-opus-4-8
    prices: {input: 5, cache_read: 0.5, cache_write: 6.25, output: 25}
  claude-opus-4-8:
    vendor: Anthropic
    open_weights: false
    predecessor: claude-opus-4-7
    prices: {input: 5, cache_read: 0.5, cache_write: 6.25, output: 25}
  claude-opus-4-7:
    vendor: Anthropic
    open_weights: false
    predecessor: claude-opus-4-6
    prices: {input: 5, cache_read: 0.5, cache_write: 6.25, output: 25}
  claude-opus-4-6:
    vendor: Anthropic
    open_weights: false
    predecessor: claude-opus-4-5
    prices: {input: 5, cache_read: 0.5, cache_write: 6.25, output: 25}
  claude-opus-4-5:
    aliases: [claude-opus-4-5-20251101]
    vendor: Anthropic
    open_weights: false
    predecessor: claude-opus-4-1
    prices: {input: 5, cache_read: 0.5, cache_write: 6.25, output: 25}
  claude-opus-4-1:
    aliases: [claude-opus-4-1-20250805]
    vendor: Anthropic
    open_weights: false
    predecessor: claude-opus-4
    prices: {input: 15, cache_read: 1.5, cache_write: 18.75, output: 75}
  claude-opus-4:
    aliases: [claude-opus-4-20250514, claude-opus-4-0]
    vendor: Anthropic
    open_weights: false
    prices: {input: 15, cache_read: 1.5, cache_write: 18.75, output: 75}
  claude-sonnet-5-5:
    vendor: Anthropic
    open_weights: false
    predecessor: claude-sonnet-5
    prices: {input: 2, cache_write: 2.5, output: 10}
  claude-sonnet-5:
    vendor: Anthropic
    open_weights: false
    predecessor: claude-sonnet-4-6
    prices: {input: 2, cache_read: 0.2, cache_write: 2.5, output: 10}
  claude-sonnet-4-6:
    vendor: Anthropic
    open_weights: false
    predecessor: claude-sonnet-4-5
    prices: {input: 3, cache_read: 0.3, cache_write: 3.75, output: 15}
  claude-sonnet-4-5:
    aliases: [claude-sonnet-4-5-20250929]
    vendor: Anthropic
    open_weights: false
    predecessor: claude-sonnet-4
    prices: {input: 3, cache_read: 0.3, cache_write: 3.75, output: 15, up_to: 200000}
  claude-sonnet-4:
    aliases: [claude-sonnet-4-20250514, claude-sonnet-4-0]
    vendor: Anthropic
    open_weights: false
    predecessor: claude-3-7-sonnet
    prices: {input: 3, cache_read: 0.3, cache_write: 3.75, output: 15, up_to: 200000}
  claude-3-7-sonnet:
    aliases: [claude-3-7-sonnet-20250219, claude-3-7-sonnet-latest]
    vendor: Anthropic
    open_weights: false
    prices: {input: 3, cache_read: 0.3, cache_write: 3.75, output: 15}
  claude-haiku-5-5:
    vendor: Anthropic
    open_weights: false
    predecessor: claude-haiku-4-5
    prices: {input: 0.1, cache_read: 0.01, cache_write: 0.125, output: 0.5, up_to: 100000}
  claude-haiku-4-5:
    aliases: [claude-haiku-4-5-20251001]
    vendor: Anthropic
    open_weights: false
    predecessor: claude-3-5-haiku
    prices: {input: 1, cache_read: 0.1, cache_write: 1.25, output: 5}
  claude-3-5-haiku:
    aliases: [claude-3-5-haiku-20241022, claude-3-5-haiku-latest]
    vendor: Anthropic
    open_weights: false
    prices: {input: 0.8, cache_read: 0.08, cache_write: 1, output: 4}

  gpt-6-astra:
    vendor: OpenAI
    open_weights: false
  gpt-5.6-sol:
    vendor: OpenAI
    open_weights: false
    predecessor: gpt-5.5
  gpt-5.6-terra:
    vendor: OpenAI
    open_weights: false
  gpt-5.6-luna:
    vendor: OpenAI
    open_weights: false
  gpt-5.5:
    vendor: OpenAI
    open_weights: false
    predecessor: gpt-5.4
    prices: {input: 5, cache_read: 0.5, output: 30, up_to: 272000}
  gpt-5.4:
    vendor: OpenAI
    open_weights: false
    predecessor: gpt-5.2
    prices: {input: 2.5, cache_read: 0.25, output: 15, up_to: 272000}
  gpt-5.4-mini:
    vendor: OpenAI
    open_weights: false
    predecessor: gpt-5-mini
    prices: {input: 0.75, cache_read: 0.075, output: 4.5}
  gpt-5.4-nano:
    vendor: OpenAI
    open_weights: false
    predecessor: gpt-5-nano
    prices: {input: 0.2, cache_read: 0.02, output: 1.25}
  gpt-5.3-codex:
    vendor: OpenAI
    open_weights: false
    predecessor: gpt-5.2-codex
    prices: {input: 1.75, cache_read: 0.175, output: 14}
  gpt-5.2-codex:
    vendor: OpenAI
    open_weights: false
    predecessor: gpt-5.1-codex
    prices: {input: 1.75, cache_read: 0.175, output: 14}
  gpt-5.1-codex:
    vendor: OpenAI
    open_weights: false
    prices: {input: 1.25, cache_read: 0.125, output: 10}
  gpt-5.2:
    aliases: [gpt-5.2-2025-12-11]
    vendor: OpenAI
    open_weights: false
    predecessor: gpt-5.1
    prices: {input: 1.75, cache_read: 0.175, output: 14}
  gpt-5.1:
    aliases: [gpt-5.1-2025-11-13]
    vendor: OpenAI
    open_weights: false
    predecessor: gpt-5
    prices: {input: 1.25, cache_read: 0.125, output: 10}
  gpt-5:
    aliases: [gpt-5-2025-08-07]
    vendor: OpenAI
    open_weights: false
    prices: {input: 1.25, cache_read: 0.125, output: 10}
  gpt-5-mini:
    aliases: [gpt-5-mini-2025-08-07]
    vendor: OpenAI
    open_weights: false
    prices: {input: 0.25, cache_read: 0.025, output: 2}
  gpt-5-nano:
    aliases: [gpt-5-nano-2025-08-07]
    vendor: OpenAI
    open_weights: false
    prices: {input: 0.05, cache_read: 0.005, output: 0.4}
  gpt-4.1:
    aliases: [gpt-4.1-2025-04-14]
    vendor: OpenAI
    open_weights: false
    prices: {input: 2, cache_read: 0.5, output: 8}
  gpt-4.1-mini:
    aliases: [gpt-4.1-mini-2025-04-14]
    vendor: OpenAI
    open_weights: false
    predecessor: gpt-4o-mini
    prices: {input: 0.4, cache_read: 0.1, output: 1.6}
  gpt-4.1-nano:
    aliases: [gpt-4.1-nano-2025-04-14]
    vendor: OpenAI
    open_weights: false
    prices: {input: 0.1, cache_read: 0.025, output: 0.4}
  gpt-4o-mini:
    aliases: [gpt-4o-mini-2024-07-18]
    vendor: OpenAI
    open_weights: false
    prices: {input: 0.15, cache_read: 0.075, output: 0.6}
  o4-mini:
    aliases: [o4-mini-2025-04-16]
    vendor: OpenAI
    open_weights: false
    prices: {input: 1.1, cache_read: 0.275, output: 4.4}
  o1:
    aliases: [o1-2024-12-17]
    vendor: OpenAI
    open_weights: false
    prices: {input: 15, cache_read: 7.5, output: 60}

  # This name has stood for more than one of its dated versions, so it is merged with none.
  gpt-4o:
    vendor: OpenAI
    open_weights: false
    prices: {input: 2.5, cache_read: 1.25, output: 10}
  gpt-4o-2024-11-20:
    vendor: OpenAI
    open_weights: false
    predecessor: gpt-4o-2024-08-06
    prices: {input: 2.5, cache_read: 1.25, output: 10}
  gpt-4o-2024-08-06:
    vendor: OpenAI
    open_weights: false
    predecessor: gpt-4o-2024-05-13
    prices: {input: 2.5, cache_read: 1.25, output: 10}
  gpt-4o-2024-05-13:
    vendor: OpenAI
    open_weights: false
    prices: {input: 5, output: 15}

  gemini-3.5-flash:
    vendor: Google
    open_weights: false
    predecessor: gemini-3-flash-preview
    prices: {input: 1.5, cache_read: 0.15, output: 9}
  gemini-3.1-pro-preview:
    vendor: Google
    open_weights: false
    predecessor: gemini-3-pro-preview
    prices: {input: 2, output: 12, up_to: 200000}
  gemini-3-pro-preview:
    vendor: Google
    open_weights: false
    predecessor: gemini-2.5-pro
    prices: {input: 2, output: 12, up_to: 200000}
  gemini-3-flash-preview:
    vendor: Google
    open_weights: false
    predecessor: gemini-2.5-flash
    prices: {input: 0.5, output: 3}
  gemini-2.5-pro:
    vendor: Google
    open_weights: false
    prices: {input: 1.25, cache_read: 0.125, output: 10, up_to: 200000}
  gemini-2.5-flash:
    vendor: Google
    open_weights: false
    prices: {input: 0.3, cache_read: 0.03, output: 2.5}
  gemini-2.5-flash-lite:
    vendor: Google
    open_weights: false
    prices: {input: 0.1, cache_read: 0.01, output: 0.4}

  # What open weights cost depends on who serves them.
  gpt-oss-120b:
    vendor: OpenAI
    open_weights: true
  gpt-oss-20b:
    vendor: OpenAI
    open_weights: true
  deepseek-v3.2:
    aliases: [deepseek-ai/DeepSeek-V3.2]
    vendor: DeepSeek
    open_weights: true
  qwen3.5-397b-a17b:
    aliases: [Qwen/Qwen3.5-397B-A17B]
    vendor: Alibaba
    open_weights: true
  qwen3-coder-480b-a35b-instruct:
    aliases: [Qwen/Qwen3-Coder-480B-A35B-Instruct]
    vendor: Alibaba
    open_weights: true
  qwen3-30b-a3b:
    aliases: [Qwen/Qwen3-30B-A3B]
    vendor: Alibaba
    open_weights: true
  kimi-k2.5:
    aliases: [moonshotai/Kimi-K2.5]
    vendor: Moonshot AI
    open_weights: true
  glm-4.7:
    aliases: [zai-org/GLM-4.7, z-ai/glm-4.7]
    vendor: Z.ai
    open_weights: true
  llama-3.3-70b-instruct:
    aliases: [meta-llama/Llama-3.3-70B-Instruct]
    vendor: Meta
    open_weights: true
