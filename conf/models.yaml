# One name for each model, and what its tokens cost. docs/reference/models.md explains the rules.
# A team's copy may hold only what it adds or changes. An edit scores stored sessions afresh.

# Taken off the front of a name, as often as they occur.
prefixes: [
  litellm_proxy/, openrouter/, openai/, azure/, azure_ai/, anthropic/, bedrock/, bedrock_converse/,
  converse/, invoke/, vertex_ai/, gemini/, google/, models/, databricks/, databricks-, deepseek/,
  together_ai/, fireworks_ai/, groq/, hosted_vllm/, ollama/, ollama_chat/, github_copilot/,
  mistral/, xai/, x-ai/, zai/, z-ai/, chatgpt/, github-copilot/, openai-codex/, opencode/,
  vercel_ai_gateway/, bedrock_mantle/, mantle/, snowflake/, perplexity/, replicate/, deepinfra/,
  oci/, heroku/, publishers/, system.ai.,
  us/, eu/, apac/, us-gov/, global/, global-standard/,
  us., eu., apac., au., ca., in., jp., us-gov., global., anthropic., openai., google., xai.,
]

# Taken off the end, but only if what is left is a known model.
suffixes: ["-v1:0", "-v2:0", "-v1", "[1m]", "@default", "@latest"]

# What clients write where no model answered.
placeholders: ["<synthetic>", unknown, unknown-model, none, "null", undefined, n/a]

# A team's own names for models, listed below or not, such as `fast: claude-haiku-4-5`.
aliases: {}

# Whose list in the genai-prices table prices a model, by the start of its name. What open weights
# cost depends on who serves them, so name your own host, as in `llama-: groq`.
providers:
  claude-: anthropic
  gpt-: openai
  gpt-oss: null
  chatgpt-: openai
  codex-: openai
  o1: openai
  o3: openai
  o4: openai
  gemini-: google
  grok-: x-ai
  glm-5: zai
  deepseek-chat: deepseek
  deepseek-reasoner: deepseek
  mistral-medium: mistral

# What the table lacks. `prices` are US dollars for a million tokens, and win over the table's.
models:
  claude-fable-5-2:
    vendor: Anthropic
    open_weights: false
    predecessor: claude-fable-5-1
  claude-fable-5-1:
    vendor: Anthropic
    open_weights: false
    predecessor: claude-fable-5
  claude-fable-5:
    vendor: Anthropic
    open_weights: false
  claude-opus-5-6:
    vendor: Anthropic
    open_weights: false
    predecessor: claude-opus-5-5
  claude-opus-5-5:
    vendor: Anthropic
    open_weights: false
    predecessor: claude-opus-5
  claude-opus-5:
    vendor: Anthropic
    open_weights: false
    predecessor: claude-opus-4-8
  claude-opus-4-8:
    vendor: Anthropic
    open_weights: false
    predecessor: claude-opus-4-7
  claude-opus-4-7:
    vendor: Anthropic
    open_weights: false
    predecessor: claude-opus-4-6
    prices: {tiers: {fast: 6}}
  claude-opus-4-6:
    vendor: Anthropic
    open_weights: false
    predecessor: claude-opus-4-5
    prices: {tiers: {fast: 6}}
  claude-opus-4-5:
    aliases: [claude-opus-4-5-20251101]
    vendor: Anthropic
    open_weights: false
    predecessor: claude-opus-4-1
  claude-opus-4-1:
    aliases: [claude-opus-4-1-20250805]
    vendor: Anthropic
    open_weights: false
    predecessor: claude-opus-4
  claude-opus-4:
    aliases: [claude-opus-4-20250514, claude-opus-4-0]
    vendor: Anthropic
    open_weights: false
  claude-sonnet-5-6:
    vendor: Anthropic
    open_weights: false
    predecessor: claude-sonnet-5-5
  claude-sonnet-5-5:
    vendor: Anthropic
    open_weights: false
    predecessor: claude-sonnet-5
  claude-sonnet-5:
    vendor: Anthropic
    open_weights: false
    predecessor: claude-sonnet-4-6
  claude-sonnet-4-6:
    vendor: Anthropic
    open_weights: false
    predecessor: claude-sonnet-4-5
  claude-sonnet-4-5:
    aliases: [claude-sonnet-4-5-20250929]
    vendor: Anthropic
    open_weights: false
    predecessor: claude-sonnet-4
  claude-sonnet-4:
    aliases: [claude-sonnet-4-20250514, claude-sonnet-4-0]
    vendor: Anthropic
    open_weights: false
    predecessor: claude-3-7-sonnet
    prices: {up_to: 200000}
  claude-3-7-sonnet:
    aliases: [claude-3-7-sonnet-20250219, claude-3-7-sonnet-latest]
    vendor: Anthropic
    open_weights: false
  claude-3-5-sonnet-20241022:
    vendor: Anthropic
    open_weights: false
    predecessor: claude-3-5-sonnet-20240620
  claude-3-5-sonnet-20240620:
    vendor: Anthropic
    open_weights: false
  claude-haiku-5-5:
    vendor: Anthropic
    open_weights: false
    predecessor: claude-haiku-4-5
  claude-haiku-4-5:
    aliases: [claude-haiku-4-5-20251001]
    vendor: Anthropic
    open_weights: false
    predecessor: claude-3-5-haiku
  claude-3-5-haiku:
    aliases: [claude-3-5-haiku-20241022, claude-3-5-haiku-latest]
    vendor: Anthropic
    open_weights: false

  gpt-6.3-astra:
    vendor: OpenAI
    open_weights: false
    predecessor: gpt-6.2-astra
  gpt-6.2-astra:
    vendor: OpenAI
    open_weights: false
    predecessor: gpt-6-astra
  gpt-6-astra:
    vendor: OpenAI
    open_weights: false
  gpt-6.2-sol:
    vendor: OpenAI
    open_weights: false
    predecessor: gpt-6.1-sol
  gpt-6.1-sol:
    vendor: OpenAI
    open_weights: false
    predecessor: gpt-6-sol
  gpt-6-sol:
    vendor: OpenAI
    open_weights: false
    predecessor: gpt-5.6-sol
  gpt-6.1-terra:
    vendor: OpenAI
    open_weights: false
    predecessor: gpt-5.6-terra
  gpt-6-luna:
    vendor: OpenAI
    open_weights: false
    predecessor: gpt-5.6-luna
  gpt-5.6-sol:
    vendor: OpenAI
    open_weights: false
    predecessor: gpt-5.5
    prices: {tiers: {priority: 2, fast: 2}}
  gpt-5.6-terra:
    vendor: OpenAI
    open_weights: false
    prices: {tiers: {priority: 2, fast: 2}}
  gpt-5.6-luna:
    vendor: OpenAI
    open_weights: false
    prices: {tiers: {priority: 2, fast: 2}}
  gpt-5.5:
    vendor: OpenAI
    open_weights: false
    predecessor: gpt-5.4
  gpt-5.4:
    vendor: OpenAI
    open_weights: false
    predecessor: gpt-5.2
  gpt-5.4-mini:
    vendor: OpenAI
    open_weights: false
    predecessor: gpt-5-mini
  gpt-5.4-nano:
    vendor: OpenAI
    open_weights: false
    predecessor: gpt-5-nano
  gpt-5.3-codex:
    vendor: OpenAI
    open_weights: false
    predecessor: gpt-5.2-codex
  gpt-5.2-codex:
    vendor: OpenAI
    open_weights: false
    predecessor: gpt-5.1-codex
  gpt-5.1-codex:
    vendor: OpenAI
    open_weights: false
  gpt-5.2:
    aliases: [gpt-5.2-2025-12-11]
    vendor: OpenAI
    open_weights: false
    predecessor: gpt-5.1
  gpt-5.1:
    aliases: [gpt-5.1-2025-11-13]
    vendor: OpenAI
    open_weights: false
    predecessor: gpt-5
  gpt-5:
    aliases: [gpt-5-2025-08-07]
    vendor: OpenAI
    open_weights: false
  gpt-5-mini:
    aliases: [gpt-5-mini-2025-08-07]
    vendor: OpenAI
    open_weights: false
  gpt-5-nano:
    aliases: [gpt-5-nano-2025-08-07]
    vendor: OpenAI
    open_weights: false
  gpt-4.1:
    aliases: [gpt-4.1-2025-04-14]
    vendor: OpenAI
    open_weights: false
  gpt-4.1-mini:
    aliases: [gpt-4.1-mini-2025-04-14]
    vendor: OpenAI
    open_weights: false
    predecessor: gpt-4o-mini
  gpt-4.1-nano:
    aliases: [gpt-4.1-nano-2025-04-14]
    vendor: OpenAI
    open_weights: false
  gpt-4o-mini:
    aliases: [gpt-4o-mini-2024-07-18]
    vendor: OpenAI
    open_weights: false
  o4-mini:
    aliases: [o4-mini-2025-04-16]
    vendor: OpenAI
    open_weights: false
  o1:
    aliases: [o1-2024-12-17]
    vendor: OpenAI
    open_weights: false

  # This name has stood for more than one of its dated versions, so it is merged with none.
  gpt-4o:
    vendor: OpenAI
    open_weights: false
  gpt-4o-2024-11-20:
    vendor: OpenAI
    open_weights: false
    predecessor: gpt-4o-2024-08-06
  gpt-4o-2024-08-06:
    vendor: OpenAI
    open_weights: false
    predecessor: gpt-4o-2024-05-13
  gpt-4o-2024-05-13:
    vendor: OpenAI
    open_weights: false

  gemini-3.5-flash:
    vendor: Google
    open_weights: false
    predecessor: gemini-3-flash-preview
  gemini-3.1-pro-preview:
    aliases: [gemini-3.1-pro-preview-customtools]
    vendor: Google
    open_weights: false
    predecessor: gemini-3-pro-preview
  gemini-3-pro-preview:
    vendor: Google
    open_weights: false
    predecessor: gemini-2.5-pro
  gemini-3-flash-preview:
    vendor: Google
    open_weights: false
    predecessor: gemini-2.5-flash
  gemini-2.5-pro:
    vendor: Google
    open_weights: false
  gemini-2.5-flash:
    vendor: Google
    open_weights: false
  gemini-2.5-flash-lite:
    vendor: Google
    open_weights: false

  grok-4:
    aliases: [grok-4-0709]
    vendor: xAI
    open_weights: false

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
  glm-5:
    aliases: [zai-org/GLM-5]
    vendor: Z.ai
    open_weights: true
    predecessor: glm-4.7
  glm-4.7:
    aliases: [zai-org/GLM-4.7]
    vendor: Z.ai
    open_weights: true
  llama-3.3-70b-instruct:
    aliases: [meta-llama/Llama-3.3-70B-Instruct]
    vendor: Meta
    open_weights: true
