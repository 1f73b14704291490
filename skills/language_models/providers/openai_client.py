from functools import lru_cache

from openai import OpenAI

from skills.language_models.providers import Endpoint
from skills.language_models.transport import guarded_client


@lru_cache(maxsize=256)
def client_for(endpoint: Endpoint) -> OpenAI:
    headers = {"Authorization": f"Bearer {endpoint.api_key}"} if endpoint.api_key else {}
    return OpenAI(
        base_url=endpoint.base_url,
        api_key="set by the transport",
        timeout=endpoint.timeout_seconds,
        max_retries=0,
        http_client=guarded_client(headers),
    )
