"""Hosted and local language models, retrieval indexes, and the frameworks that join them."""

from leaklint.libraries.language import chains, programs, prompts, retrieval
from leaklint.libraries.language.retrieval import Database
from leaklint.libraries.python import containers
from leaklint.libraries.stub import Stub, each
from leaklint.libraries.tables import passing

_BUILT = r"(?:\.a?from_\w+|\.load_local)?"  # a class, or one of its class methods
_CLIENTS = """OpenAI AsyncOpenAI AzureOpenAI AsyncAzureOpenAI Anthropic AsyncAnthropic
    AnthropicBedrock AnthropicVertex Client AsyncClient ClientV2 Groq Mistral Together LLM Llama"""
_STORES = """FAISS Chroma Qdrant Milvus Pinecone Weaviate LanceDB PGVector Annoy ElasticsearchStore
    \\w*VectorStore \\w*Index BM25Retriever TFIDFRetriever KNNRetriever"""
_LANGCHAIN = """langchain langchain_anthropic langchain_aws langchain_chroma langchain_classic
    langchain_community langchain_core langchain_google_genai langchain_groq langchain_huggingface
    langchain_mistralai langchain_ollama langchain_openai langchain_pinecone langchain_qdrant
    langchain_text_splitters"""
_OPTIMIZERS = """LabeledFewShot BootstrapFewShot BootstrapFewShotWithRandomSearch BootstrapRS
    BootstrapFewShotWithOptuna BootstrapFinetune KNNFewShot MIPRO MIPROv2 COPRO SIMBA GEPA
    InferRules BetterTogether"""

MODELS = Stub(
    (
        *[
            "openai",
            "anthropic",
            "litellm",
            "ollama",
            "vllm",
            "cohere",
            "groq",
            "mistralai",
            "together",
            "llama_cpp",
        ],
    ),
    functions={
        **each(_CLIENTS, prompts.client),
        **each("embeddings.create Embedding.create", prompts.requests_vectors),
        **each("litellm.embedding ollama.embed ollama.embeddings", prompts.requests_vectors),
        **each(
            """completions.create responses.create ChatCompletion.create Completion.create
            completion acompletion batch_completion text_completion ollama.chat ollama.generate""",
            prompts.requests,
        ),
    },
)

FRAMEWORKS = Stub(
    (*_LANGCHAIN.split(), "llama_index"),
    functions={
        **each("Document TextNode", retrieval.document),
        "DataFrameLoader": retrieval.from_frame,
        "CSVLoader": retrieval.from_csv,
        **each("HumanMessage AIMessage SystemMessage ChatMessage", prompts.message),
        **each("init_chat_model LLM SimpleChatModel BaseChatModel CustomLLM", chains.model),
    },
    patterns={
        rf".*(?:Template|ExampleSelector){_BUILT}": chains.template,
        rf".*\.(?:{'|'.join(_STORES.split())}){_BUILT}": chains.Store,
        rf".*Embeddings?{_BUILT}": lambda call: prompts.Embedder(),
        rf".*(?:Splitter|Chunker|NodeParser){_BUILT}": lambda call: retrieval.Splitter(),
        r".*\.(?:llms|chat_models)\..*": chains.model,
        rf".*\.(?:Chat(?!Mes|Mem)[A-Z]\w+|HuggingFace(?:Pipeline|Endpoint)){_BUILT}": chains.model,
        rf".*(?:OpenAI|LLM|QueryEngine|ChatEngine|Evaluator|load_evaluator){_BUILT}": chains.model,
        r".*\.(?:chains|runnables?|retrievers|output_parsers?|hub)\..*": chains.step,
    },
)

DSPY = Stub(
    ("dspy",),
    functions={
        **each(
            "Predict ChainOfThought ProgramOfThought ReAct MultiChainComparison TypedPredictor LM",
            lambda call: programs.Program(),
        ),
        **each("Example Prediction", programs.example),
        **each(_OPTIMIZERS, programs.optimizer),
        "Evaluate": programs.evaluation,
        "retrievers.Embeddings": chains.Store,
    },
    methods=each("with_inputs dict.with_inputs dict.inputs dict.toDict", passing.same),
    inherited={"Module.__call__": programs.runs},
)

STUBS = (
    MODELS,
    FRAMEWORKS,
    DSPY,
    Stub(
        ("faiss", "hnswlib", "annoy", "rank_bm25", "bm25s"),
        {
            "tokenize": passing.same,
            "index_cpu_to_gpu": lambda call: call.get(2, "index") or call.passed_through(),
        },
        patterns={r".*\.(?:\w*Index\w*|index_factory|BM25\w*)": retrieval.index(retrieval.arrays)},
    ),
    Stub(
        ("chromadb",),
        each(
            "Client PersistentClient EphemeralClient HttpClient",
            lambda call: Database(retrieval.lists),
        ),
    ),
    Stub(
        ("qdrant_client",),
        {
            **each("QdrantClient AsyncQdrantClient", lambda call: Database(retrieval.hits)),
            **each("PointStruct Batch Record Document", containers.dictionary),
        },
    ),
    Stub(
        ("google",),
        each("genai.Client generativeai.GenerativeModel", prompts.client),
        shadowed=True,
    ),
    Stub(("pinecone",), {"Pinecone": lambda call: Database(retrieval.points)}),
    Stub(("jinja2", "string"), {"Template": chains.step}, shadowed=True),
    Stub(("requests", "httpx"), each("requests.post httpx.post", prompts.posts), shadowed=True),
)
